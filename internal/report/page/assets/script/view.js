// One kernel's panes, and the state that they share.

// In a narrower window the side panes go under the code, and start hidden. view.css has the same width.
const NARROW = "(max-width: 900px)";

class View {
  // leave is called with a direction when there is no further change that way,
  // and record with each place that the reader goes to.
  constructor(kernel, section, {leave, record}) {
    Object.assign(this, {kernel, leave, record, row: NONE, side: kernel.sides.at(-1), outline: new Outline(kernel)});
    this.code = new CodePane(this);
    this.plot = new Plot(this);
    this.inspector = new Inspector(this);
    this.toolbar = new Toolbar(this, section.querySelector("summary b").textContent);
    const hasSource = kernel.sides.some(side => side.source.length > 0);
    this.panes = [...(hasSource ? [new SourcePane(this)] : []), new GraphPane(this)];
    this.aside = el("aside", hasSource ? "with-source" : "", ...this.panes.map(pane => pane.element));
    this.aside.hidden = matchMedia(NARROW).matches;
    this.tabs = kernel.compared ? kernel.sides.map(side => this.drawTab(side)) : [];
    const middle = el("div", "middle", kernel.compared && el("div", "tabs", ...this.tabs), this.code.element, this.inspector.element);
    this.element = el("div", kernel.compared ? "view compared" : "view", this.toolbar.element, this.plot.element, middle, this.aside);
    this.element.style.setProperty("--offset-width", Math.max(...kernel.sides.map(side => hex(side.pc.at(-1) ?? 0).length)) + 3 + "ch");
    this.element.style.setProperty("--executed-width", String(kernel.sides.flatMap(side => side.executed ?? []).reduce((x, y) => Math.max(x, y), 0)).length + 2 + "ch");
    section.append(this.element);
    this.findHunks();
    this.code.layOut();
    this.clearSelection();
  }

  nameOf(side) {
    return side === this.kernel.sides[0] ? "A" : "B";
  }

  titled(title, side) {
    return this.kernel.compared ? `${title} of ${this.nameOf(side)}` : title;
  }

  drawTab(side) {
    const tab = button("tab", el("b", "", this.nameOf(side)), `${side.path}\nShow this side in the side panes`, () => {
      this.side = side;
      if (this.row === NONE) this.point();
      else this.goToRow(this.row, side);
    });
    const [own, shared] = tellApart(side.path, this.kernel.sides.find(other => other !== side).path);
    tab.append(el("span", "own", el("bdi", "", own)), el("span", "shared", el("bdi", "", shared)));
    return tab;
  }

  findHunks() {
    this.hunks = this.outline.hunks();
    this.plot.drawTicks();
  }

  // refold changes the outline by edit, and draws the outcome.
  refold(edit) {
    edit(this.outline);
    this.code.layOut();
    this.toolbar.update();
  }

  toggleSetAside() {
    this.refold(outline => { outline.setAside = !outline.setAside; });
    this.findHunks();
  }

  toggleLoops() {
    this.refold(outline => { outline.collapsed = new Set(outline.collapsed.size ? [] : this.kernel.loops); });
  }

  toggleSidePanes() {
    this.aside.toggleAttribute("hidden");
    this.element.scrollIntoView({block: "nearest"});
    if (this.row !== NONE) this.visit(this.row);
  }

  setSelection(selection) {
    this.selection = selection;
    this.inspector.show(selection);
  }

  // select picks an instruction that is in sight, or one operand of it.
  select(side, i, role) {
    this.setSelection(new Selection(side, i, role));
    this.row = side.rowOf[i];
    this.point();
    this.code.scrollTo(this.row, 0);
    this.inspector.element.scrollIntoView({block: "nearest"});
    this.record(this.placeOf(side, i, role), false);
  }

  deselect() {
    this.clearSelection();
    this.record([], false);
  }

  clearSelection() {
    this.setSelection(undefined);
    this.row = NONE;
    this.point();
  }

  // point makes every pane show the current row.
  point() {
    for (const pane of this.panes) {
      pane.show();
      pane.point(this.row);
    }
    this.tabs.forEach((tab, n) => { tab.ariaPressed = this.kernel.sides[n] === this.side; });
    this.code.highlight();
    this.plot.point(this.row);
    this.toolbar.update();
  }

  // visit goes to a row and keeps the selection, so that the reader can go through its uses.
  visit(row) {
    if (!this.code.shows(row)) this.refold(outline => outline.expose(row));
    this.row = row;
    this.point();
    this.code.scrollTo(row);
    this.element.scrollIntoView({block: "nearest"});
    // From here on the arrow keys scroll the code.
    if (document.activeElement === document.body) this.code.element.focus({preventScroll: true});
  }

  visitLink(side, i) {
    this.visit(side.rowOf[i]);
    this.record(this.placeOf(side, i, NONE), true);
  }

  goTo(side, i, isJump = true) {
    this.setSelection(new Selection(side, i, NONE));
    this.visit(side.rowOf[i]);
    this.record(this.placeOf(side, i, NONE), isJump);
  }

  goToRow(row, preferred, isJump) {
    const side = this.kernel.sideIn(row, preferred);
    this.goTo(side, side.at[row], isJump);
  }

  // placeOf gives the parts of an address that follow the kernel.
  placeOf(side, i, role) {
    return [this.kernel.compared && this.nameOf(side), hex(side.pc[i]), ROLES[role]].filter(Boolean);
  }

  // showPlace undoes placeOf, and reports whether this kernel has such a place.
  showPlace(place) {
    const {compared, sides} = this.kernel, [name, offset, operand] = compared ? place : ["A", ...place];
    const side = sides.find(s => this.nameOf(s) === name), i = side && offset ? side.indexAt(Number(offset)) : NONE;
    if (i === NONE) return false;
    const [role] = [...triples(side.operands[i])].find(([role]) => ROLES[role] === operand) ?? [NONE];
    this.setSelection(new Selection(side, i, role));
    this.visit(side.rowOf[i]);
    return true;
  }

  goToPlace(place) {
    if (this.showPlace(place)) this.record(place, true);
  }

  // followCause goes to the next of the changes that a line of the summary stands for.
  followCause(cause) {
    if (!cause) return;
    const rows = cause.dataset.rows.split(" ").map(Number), n = (rows.indexOf(this.row) + 1) % rows.length;
    cause.querySelector(".again")?.replaceChildren(`${n + 1} of ${rows.length}, next ›`);
    this.cause = cause;
    this.goToRow(rows[n]);
  }

  // move goes to the next or previous row.
  move(direction) {
    const from = this.row === NONE ? this.code.list.top().item.start - direction : this.row;
    this.goToRow(Math.min(Math.max(from + direction, 0), this.kernel.length - 1), this.selection?.side, false);
  }

  // step goes to the next or previous hunk.
  step(direction) {
    const row = direction > 0 ? this.hunks.find(start => start > this.row) : this.hunks.findLast(start => start < this.row);
    if (row === undefined) this.leave(direction);
    else this.goToRow(row);
  }

  // find goes to the next row that has the text or offset, folded or not, and
  // reports whether there is one.
  find(query, direction) {
    const {length, sides} = this.kernel, plain = text => text.toLowerCase().replace(/ +/g, " "), wanted = plain(query.trim());
    const has = (side, i) => i !== NONE && (hex(side.pc[i]) === wanted || plain(side.shownText(i)).includes(wanted));
    const from = this.row === NONE && direction < 0 ? 0 : this.row;
    for (let n = 1; n <= length && wanted; n++) {
      const row = (from + direction * n + length) % length, side = sides.findLast(s => has(s, s.at[row]));
      if (!side) continue;
      this.goToRow(row, side);
      return true;
    }
    return false;
  }
}

// tellApart splits a path into the folders or name that the other lacks, and the end that both have.
function tellApart(path, other) {
  const [mine, theirs] = [path, other].map(text => text.split(/(?<=[/\\])/)), shared = [];
  const canDrop = n => mine.length > 1 && theirs.length > 1 && mine.at(n) === theirs.at(n);
  for (; canDrop(-1); theirs.pop()) shared.unshift(mine.pop());
  for (; canDrop(0); theirs.shift()) mine.shift();
  return [mine.join(""), shared.join("")];
}
