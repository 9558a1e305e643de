// The table of a step's kernels. Its rows are the kernels' own headings, whose
// cells have a data-column and a number to sort by, as table.go writes them.

const BY_NAME = new Intl.Collator("en", {numeric: true});

class KernelTable {
  constructor(step) {
    this.written = [...step.querySelectorAll(".kernel")];
    this.rows = this.written;
    this.filters = step.querySelector(".filters");
    this.headings = [...step.querySelectorAll(".columns button")];
    this.causes = [...step.querySelectorAll("[data-kernels]")];
    this.filters?.addEventListener("input", () => this.filter());
    this.filters?.addEventListener("submit", event => event.preventDefault());
    for (const heading of this.headings) heading.addEventListener("click", () => this.sortBy(heading));
    for (const cause of this.causes) cause.addEventListener("click", () => this.toggleCause(cause));
    if (this.filters) this.filter();
  }

  cell(row, column) {
    return row.firstElementChild.querySelector(`[data-column="${column}"]`);
  }

  // sortBy puts the worst first, or names in order. A second click turns that round.
  sortBy(heading) {
    const {column} = heading.dataset, direction = heading.dataset.direction === "1" ? -1 : 1;
    const key = row => this.cell(row, column).dataset.key, name = row => this.cell(row, column).textContent;
    const compare = column === "name" ? (x, y) => BY_NAME.compare(name(x), name(y)) : (x, y) => key(y) - key(x);
    for (const other of this.headings) other.dataset.direction = other === heading ? direction : "";
    this.rows = this.written.toSorted((x, y) => direction * compare(x, y));
    // Moving the elements would lose the scroll positions within them.
    this.rows.forEach((row, n) => { row.style.order = n; });
  }

  toggleCause(cause) {
    this.cause = cause === this.cause ? undefined : cause;
    this.filter();
    this.filters.scrollIntoView({block: "center"});
  }

  clearFilters() {
    this.cause = undefined;
    this.filters.reset();
    this.filter();
  }

  passes(row, control) {
    if (control.type === "checkbox") return !control.checked || this.cell(row, control.name).dataset.key !== "0";
    const text = this.cell(row, control.name).textContent;
    return control.type === "search" ? text.toLowerCase().includes(control.value.trim().toLowerCase()) : !control.value || text === control.value;
  }

  filter() {
    const controls = [...this.filters.querySelectorAll("[name]")], withCause = this.cause && new Set(this.cause.dataset.kernels.split(" "));
    for (const row of this.rows) row.hidden = withCause?.has(row.id) === false || !controls.every(control => this.passes(row, control));
    for (const cause of this.causes) cause.ariaPressed = cause === this.cause;
    const shown = this.rows.filter(row => !row.hidden).length;
    this.filters.querySelector(".shown").replaceChildren(`${shown} of ${count(this.rows.length, "kernel")} `,
      this.cause ? button("control", `with ${this.cause.querySelector("b").textContent} ×`, "Drop this filter", () => this.toggleCause(this.cause)) : "");
  }
}
