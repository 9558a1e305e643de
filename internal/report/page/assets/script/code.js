// The pane of code: rows, folds and the headings of loops.

// A fold opens by this many rows at either end.
const FOLD_STEP = 20;
// Up to this many lines are all drawn at once.
const SHORT_LISTING = 400;
// These kinds of noise show in the marks, and need no tag.
const MARKED_NOISE = ["registers", "waits", "compaction"];

class CodePane {
  constructor(view) {
    this.view = view;
    this.kernel = view.kernel;
    this.list = new LazyList("code", item => this.draw(item), {textOf: item => this.textOf(item), shortList: SHORT_LISTING});
    this.copier = new Copier(this.kernel, this.list);
    this.element = this.list.element;
    this.element.tabIndex = 0;
    this.element.addEventListener("click", event => this.click(event));
  }

  // layOut applies a change of the outline. The current row stays where it is
  // if it is in sight, and otherwise the top one does.
  layOut() {
    const {item, offset} = this.currentInSight() ?? this.list.top();
    this.list.setItems(this.view.outline.items());
    const same = this.list.items.findIndex(other => other.type === item?.type && other.start === item.start);
    this.list.pin(same >= 0 ? same : item ? this.indexOf(item.start) : 0, offset);
  }

  currentInSight() {
    const node = this.element.querySelector(".row.current")?.parentNode;
    const offset = node && this.list.offsetOf(node);
    return offset >= 0 && offset < this.element.clientHeight ? {item: {type: "row", start: this.view.row}, offset} : undefined;
  }

  indexOf(row) {
    return firstWhere(this.list.items.length, n => this.list.items[n].end > row);
  }

  shows(row) {
    return this.list.items[this.indexOf(row)].type === "row";
  }

  scrollTo(row, margin) {
    bringIntoView(this.element, this.list.nodeOf(this.indexOf(row)).lastChild, margin);
    this.list.update();
  }

  click({target}) {
    const cell = target.closest(".cell[data-at]");
    if (!cell || !getSelection().isCollapsed) return;
    const side = this.kernel.sides[cell.dataset.side], label = target.closest(".target");
    const landing = label ? side.indexAt(Number(label.dataset.pc)) : NONE;
    if (landing !== NONE) this.view.goTo(side, landing);
    else this.view.select(side, Number(cell.dataset.at), Number(target.closest(".operand")?.dataset.role ?? NONE));
  }

  // highlight shows the current row and the selection in the rows that are drawn.
  highlight() {
    for (const cells of this.element.querySelectorAll("[data-row]")) this.highlightRow(cells);
  }

  highlightRow(cells) {
    const {selection, row} = this.view;
    cells.classList.toggle("current", Number(cells.dataset.row) === row);
    for (const cell of cells.querySelectorAll("[data-at]")) {
      const side = this.kernel.sides[cell.dataset.side], i = Number(cell.dataset.at);
      cell.classList.toggle("same-line", Boolean(selection?.sharesLine(side, i)));
      highlightOperands(cell, role => selection?.lookOf(side, i, role));
    }
  }

  textOf({start, end}) {
    return this.kernel.sides.map(side => side.column(start, end)).join("\n");
  }

  draw(item) {
    if (item.type === "row") return this.drawRow(item.start);
    if (item.type === "opened") return this.drawOpened(item);
    return el("div", "", item.type === "fold" ? this.drawFold(item) : this.drawLoop(item.loop), ...this.drawFindable(item));
  }

  // drawFindable keeps rows that are not on show as text, which the browser's find opens a piece at a time.
  drawFindable({start, end}) {
    const pieces = [];
    for (let from = start; from < end; from += FOLD_STEP) {
      const to = Math.min(from + FOLD_STEP, end), piece = untilFound("findable", ...this.kernel.sides.map(side => el("pre", "", side.column(from, to))));
      piece.title = "Unfold these";
      piece.addEventListener("click", () => this.view.refold(outline => outline.expose(from, to)));
      pieces.push(piece);
    }
    return pieces;
  }

  drawOpened({start, until}) {
    const close = () => this.view.refold(outline => outline.conceal(start, until));
    return el("div", "opened", button("", "▴ Fold " + count(until - start, "unchanged instruction"), "Hide them again", close));
  }

  drawFold({start, end}) {
    const open = (label, title, from, to) => button("", label, title, () => this.view.refold(outline => outline.reveal(from, to)));
    const long = end - start > 2 * FOLD_STEP;
    let noisy = 0;
    for (let row = start; row < end; row++) noisy += this.kernel.differs(row, true);
    const summary = count(end - start, "unchanged instruction") + (noisy ? `, ${noisy.toLocaleString("en")} with differences set aside` : "");
    const side = end < this.kernel.length && this.shows(end) && this.kernel.sideIn(end);
    const fold = el("div", "fold",
      open("⋯ " + summary, "Show them all", start, end),
      long && open(`first ${FOLD_STEP}`, "Show the start", start, start + FOLD_STEP),
      long && open(`last ${FOLD_STEP}`, "Show the end", end - FOLD_STEP, end),
      side && el("span", "", side.place(side.at[end])));
    fold.style.setProperty("--depth", this.kernel.loops.filter(loop => loop.start <= start && end <= loop.end).length);
    return fold;
  }

  drawLoop(loop) {
    let changes = 0;
    for (let row = loop.start; row < loop.end; row++) changes += this.kernel.differs(row, false);
    const gone = loop.side !== this.kernel.sides.at(-1);
    const heading = button("loop", el("b", "", loop.name), "Collapse or expand this loop", () => this.view.refold(outline => outline.toggleLoop(loop)));
    heading.append(el("span", "", (gone ? "only in A; " : "") + loop.figures), changes ? el("span", "changes", count(changes, "change")) : "");
    heading.ariaExpanded = !this.view.outline.collapsed.has(loop);
    heading.style.setProperty("--depth", loop.depth);
    return heading;
  }

  drawRow(row) {
    const {sides} = this.kernel, change = this.kernel.change(row);
    const look = change ? this.kernel.kind(row) : this.view.outline.differs(row) ? "noise" : "";
    const labels = sides.map(side => side.label(side.at[row]));
    const cells = el("div", "row " + look, ...sides.map((side, n) => this.drawCell(side, n, row, look)));
    cells.dataset.row = row;
    this.highlightRow(cells);
    // A reason takes the place of a missing side, or else a line of its own.
    const reason = change?.reason, gap = cells.querySelector(".absent");
    if (reason && gap) gap.append(el("div", "reason", reason));
    else if (reason) cells.append(el("div", "reason below", reason));
    const region = sides.at(-1).regions[sides.at(-1).at[row]];
    return el("div", "", region && el("div", "region", region + " (heuristic)"), labels.some(Boolean) && el("div", "row", ...labels.map((label, n) => this.drawLabel(sides[n], row, label))), cells);
  }

  drawLabel(side, row, label) {
    const cell = el("div", "cell label" + this.loopLook(side, side.at[row]), label && label + ":");
    cell.dataset.side = this.kernel.sides.indexOf(side);
    return cell;
  }

  loopLook(side, i) {
    return i !== NONE && side.blocks[side.blockOf[i]].loop !== NONE ? " looped" : "";
  }

  drawCell(side, n, row, look) {
    const i = side.at[row];
    if (i === NONE) return el("div", "cell absent");
    const text = drawInstruction(side, i, look ? this.kernel.rows.marks[row]?.[n] : []);
    const unmarked = look === "noise" && side === this.kernel.sideIn(row) ? this.kernel.noise(row).filter(kind => !MARKED_NOISE.includes(kind)) : [];
    const tags = [side.tags[i], unmarked.join(", ")];
    const parting = i === side.parting && el("span", "tag alarm", "the runs part here");
    const cell = el("div", "cell" + this.loopLook(side, i), el("span", "pc", hex(side.pc[i])), this.drawExecuted(side, i), text, ...tags.map(tag => tag && el("span", "tag", tag)), parting);
    Object.assign(cell.dataset, {side: n, at: i});
    return cell;
  }

  drawExecuted({executed}, i) {
    if (!executed) return undefined;
    const node = el("span", executed[i] ? "executed" : "executed never", executed[i] + "×");
    node.title = "Executed " + count(executed[i], "time");
    return node;
  }
}
