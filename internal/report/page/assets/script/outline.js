// Which rows are on show: the changes with their context, and whatever the
// reader has unfolded, less the loops that are collapsed.

const SHORTEST_FOLD = 4;
// Up to this many loops all keep their headings, as an outline of the kernel.
const FEW_LOOPS = 12;

class Outline {
  constructor(kernel) {
    this.kernel = kernel;
    Object.assign(this, kernel.rows?.view ?? {context: 0, unfolded: true, setAside: false});
    this.revealed = new Uint8Array(kernel.length);
    this.collapsed = new Set();
  }

  differs(row) {
    return this.kernel.differs(row, this.setAside);
  }

  // hunks lists the first row of each run of rows that differ.
  hunks() {
    const starts = [];
    for (let row = 0; row < this.kernel.length; row++) {
      if (this.differs(row) && !(row > 0 && this.differs(row - 1))) starts.push(row);
    }
    return starts;
  }

  reveal(start, end) {
    this.revealed.fill(1, Math.max(start, 0), end);
  }

  conceal(start, end) {
    this.revealed.fill(0, start, end);
  }

  // expose puts rows on show, with their context.
  expose(start, end = start + 1) {
    this.reveal(start - this.context, end + this.context);
    for (const loop of this.collapsed) {
      if (loop.start < end && start < loop.end) this.collapsed.delete(loop);
    }
  }

  toggleLoop(loop) {
    if (!this.collapsed.delete(loop)) this.collapsed.add(loop);
  }

  toggleUnfolded() {
    this.unfolded = !this.unfolded;
    this.revealed.fill(0);
  }

  // items lists what to draw, in order. Each is a row, a fold, or the heading of
  // a loop or of an opened fold, and stands for the rows from start up to end.
  items() {
    const needed = this.neededRows(), shown = needed.map((isNeeded, row) => isNeeded | this.revealed[row]);
    const opened = this.openedFolds(needed), items = [];
    const loops = this.headedLoops(shown), edges = new Set(loops.flatMap(loop => [loop.start, loop.end]));
    let row = 0;
    const advance = limit => {
      while (row < limit) {
        if (opened.has(row)) items.push({type: "opened", start: row, end: row, until: opened.get(row)});
        let end = row + 1;
        while (!shown[row] && end < limit && !shown[end] && !edges.has(end)) end++;
        if (end - row >= SHORTEST_FOLD) items.push({type: "fold", start: row, end: (row = end)});
        while (row < end) items.push({type: "row", start: row, end: ++row});
      }
    };
    for (const loop of loops) {
      if (loop.start < row) continue;
      advance(loop.start);
      if (this.collapsed.has(loop)) row = loop.end;
      items.push({type: "loop", loop, start: loop.start, end: row});
    }
    advance(this.kernel.length);
    return items;
  }

  // openedFolds maps the start of each run of rows that the reader has unfolded to its end.
  openedFolds(needed) {
    const folds = new Map();
    for (let start = 0, end = 0; start < needed.length; start = ++end) {
      while (this.revealed[end] && !needed[end]) end++;
      if (end - start >= SHORTEST_FOLD) folds.set(start, end);
    }
    return folds;
  }

  // neededRows marks those that are on show without having been unfolded one by one.
  neededRows() {
    const shown = new Uint8Array(this.kernel.length);
    if (this.unfolded) return shown.fill(1);
    for (let row = 0; row < shown.length; row++) {
      if (this.differs(row)) shown.fill(1, Math.max(row - this.context, 0), row + this.context + 1);
    }
    return shown;
  }

  headedLoops(shown) {
    const {loops} = this.kernel;
    return loops.filter(loop => loops.length <= FEW_LOOPS || shown.subarray(loop.start, loop.end).includes(1));
  }
}
