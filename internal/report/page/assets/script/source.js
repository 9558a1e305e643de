// The pane of source text. A click on a line goes through its instructions.

class SourcePane {
  constructor(view) {
    this.view = view;
    this.heading = el("h4");
    this.body = el("div", "scroller");
    this.element = el("section", "pane source", this.heading, this.body);
  }

  // show draws the source of the side in use, or of the only side that has one.
  show() {
    const {view} = this, side = [view.selection?.side, view.side, ...view.kernel.sides].find(s => s?.source.length);
    if (side === this.side) return;
    this.side = side;
    const made = side.source.map(() => []);
    side.line.forEach((n, i) => made[n]?.push(i));
    this.nodes = side.source.map((line, n) => this.drawLine(line, made[n]));
    this.heading.textContent = view.titled("Source", side);
    this.body.replaceChildren();
    side.source.forEach((line, n) => {
      const before = side.source[n - 1];
      if (before?.file !== line.file) this.body.append(el("div", "file", side.files[line.file]));
      else if (before.number + 1 < line.number) this.body.append(el("div", "gap", "⋯"));
      this.body.append(this.nodes[n]);
    });
  }

  drawLine(line, instructions) {
    const {side, view} = this;
    const parts = [el("span", "number", String(line.number)), el("code", "text", line.text)];
    if (instructions.length === 0) return el("div", "line", ...parts);
    const changed = instructions.some(i => view.kernel.differs(side.rowOf[i], false));
    const node = button(changed ? "line changed" : "line", parts[0], count(instructions.length, "instruction") + "; click again for the next", () => {
      const now = view.selection?.side === side ? instructions.indexOf(view.selection.at) : NONE;
      view.goTo(side, instructions[(now + 1) % instructions.length]);
    });
    node.append(parts[1], el("span", "tag", String(instructions.length)));
    return node;
  }

  // point highlights the line of a row, or none.
  point(row) {
    this.current?.classList.remove("current");
    this.current = this.nodes[this.side.line[this.side.at[row]]];
    if (!this.current) return;
    this.current.classList.add("current");
    bringIntoView(this.body, this.current);
  }
}
