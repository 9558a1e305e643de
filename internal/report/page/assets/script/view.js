// One kernel's panes, and the state that they share.

class View {
  // leave is called with a direction when there is no further change that way.
  constructor(kernel, section, leave) {
    Object.assign(this, {kernel, leave, row: NONE, side: kernel.sides.at(-1), outline: new Outline(kernel)});
    this.code = new CodePane(this);
    this.plot = new Plot(this);
    this.inspector = new Inspector(this);
    this.toolbar = new Toolbar(this, section.querySelector("summary b").textContent);
    const hasSource = kernel.sides.some(side => side.source.length > 0);
    this.panes = [...(hasSource ? [new SourcePane(this)] : []), new GraphPane(this)];
    this.aside = el("aside", hasSource ? "with-source" : "", ...this.panes.map(pane => pane.element));
    this.tabs = kernel.compared ? kernel.sides.map(side => this.drawTab(side)) : [];
    const middle = el("div", "middle", kernel.compared && el("div", "tabs", ...this.tabs), this.code.element, this.inspector.element);
    this.element = el("div", kernel.compared ? "view compared" : "view", this.toolbar.element, this.plot.element, middle, this.aside);
    this.element.style.setProperty("--offset-width", Math.max(...kernel.sides.map(side => hex(side.pc.at(-1) ?? 0).length)) + 3 + "ch");
    section.append(this.element);
    this.findHunks();
    this.code.layOut();
    this.deselect();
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
    tab.append(el("span", "", el("bdi", "", side.path)));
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
  }

  deselect() {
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

  goTo(side, i) {
    this.setSelection(new Selection(side, i, NONE));
    this.visit(side.rowOf[i]);
  }

  goToRow(row, preferred) {
    const side = this.kernel.sideIn(row, preferred);
    this.goTo(side, side.at[row]);
  }

  // move goes to the next or previous row.
  move(direction) {
    const from = this.row === NONE ? this.code.list.top().item.start - direction : this.row;
    this.goToRow(Math.min(Math.max(from + direction, 0), this.kernel.length - 1), this.selection?.side);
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
    const has = (side, i) => i !== NONE && (hex(side.pc[i]) === wanted || plain(side.text[i]).includes(wanted));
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
