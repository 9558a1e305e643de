// The plot of live registers along the code. It is also a map: loops are
// shaded, changes are ticked beneath, and a click goes there.

// The scale ends on the first multiple of step that holds the peak.
const PLOT = {columns: 1200, height: 100, step: 4};

class Plot {
  constructor(view) {
    const {kernel} = view;
    this.view = view;
    this.kernel = kernel;
    this.ceiling = PLOT.step * Math.ceil(Math.max(1, ...kernel.sides.map(side => this.peak(side))) / PLOT.step);
    this.columns = Math.min(kernel.length, PLOT.columns);
    this.ticks = svg("svg", {class: "ticks", viewBox: `0 0 ${this.columns} 1`, preserveAspectRatio: "none"});
    this.cursor = el("div", "cursor");
    this.readout = el("span", "readout");
    const area = el("div", "area", this.drawCurves(), el("span", "ceiling", String(this.ceiling)), this.ticks, this.cursor);
    area.addEventListener("click", event => view.goToRow(this.rowAt(event, area)));
    area.addEventListener("mousemove", event => this.read(this.rowAt(event, area)));
    area.addEventListener("mouseleave", () => this.readout.replaceChildren());
    const keys = kernel.sides.map((side, n) => el("span", "key " + this.lookOf(n), `${kernel.compared ? view.nameOf(side) + " " : ""}peak ${this.peak(side)}${side.registers ? " of " + side.registers : ""}`));
    this.element = el("section", "plot", el("div", "legend", el("h4", "", "Live registers"), ...keys, this.readout), area);
  }

  peak(side) {
    return side.live.reduce((x, y) => Math.max(x, y), 0);
  }

  lookOf(n) {
    return n === this.kernel.sides.length - 1 ? "after" : "before";
  }

  columnOf(row) {
    return Math.floor(row * this.columns / this.kernel.length);
  }

  rowAt(event, area) {
    const {left, width} = area.getBoundingClientRect(), {length} = this.kernel;
    return Math.min(Math.max(Math.floor((event.clientX - left) / width * length), 0), length - 1);
  }

  drawCurves() {
    const {columns, kernel} = this, scale = columns / kernel.length;
    const picture = svg("svg", {class: "curves", viewBox: `0 0 ${columns} ${PLOT.height}`, preserveAspectRatio: "none", role: "img", "aria-label": "Live registers"});
    for (const {start, end} of kernel.loops) picture.append(svg("rect", {class: "band", x: start * scale, width: (end - start) * scale, height: PLOT.height}));
    picture.append(...kernel.sides.map((side, n) => svg("path", {class: this.lookOf(n), d: this.curve(side)})).reverse());
    return picture;
  }

  // curve has the most that is live in each column, so that no peak is lost.
  curve(side) {
    const most = new Array(this.columns);
    side.live.forEach((live, i) => {
      const column = this.columnOf(side.rowOf[i]);
      most[column] = Math.max(most[column] ?? 0, live);
    });
    const steps = most.map((live, column) => `H${column}V${(PLOT.height * (1 - live / this.ceiling)).toFixed(1)}`);
    return `M0 ${PLOT.height}${steps.join("")}H${this.columns}V${PLOT.height}`;
  }

  // drawTicks marks the rows that differ.
  drawTicks() {
    const {kernel} = this, columns = {noise: new Set(), removed: new Set(), added: new Set(), modified: new Set()};
    for (let row = 0; row < kernel.length; row++) {
      if (this.view.outline.differs(row)) columns[kernel.change(row) ? kernel.kind(row) : "noise"].add(this.columnOf(row));
    }
    this.ticks.replaceChildren(...Object.entries(columns).map(([look, set]) =>
      svg("path", {class: look, d: Array.from(set, column => `M${column} 0h1v1h-1z`).join("")})));
  }

  read(row) {
    const {kernel, view} = this, side = kernel.sideIn(row);
    const figures = kernel.sides.filter(s => s.at[row] !== NONE).map(s =>
      `${kernel.compared ? view.nameOf(s) + " " : ""}${hex(s.pc[s.at[row]])}: ${s.live[s.at[row]]} live`);
    this.readout.textContent = [side.place(side.at[row]), ...figures].filter(Boolean).join(" · ");
  }

  point(row) {
    this.cursor.hidden = row === NONE;
    this.cursor.style.left = 100 * (row + 0.5) / this.kernel.length + "%";
  }
}
