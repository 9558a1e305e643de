// Selecting and copying code. A copy is made from the data and not from the
// document, so that it has every row, folded or far away, and one side only.

class Copier {
  constructor(kernel, list) {
    Object.assign(this, {kernel, list, side: kernel.sides.at(-1)});
    list.element.addEventListener("mousedown", event => this.chooseSide(event));
    list.element.addEventListener("keydown", event => this.selectAll(event));
    document.addEventListener("copy", event => this.copy(event));
  }

  // chooseSide keeps a selection to the side on which it starts.
  chooseSide({target, shiftKey}) {
    const n = target.closest("[data-side]")?.dataset.side;
    if (n === undefined || shiftKey) return;
    this.side = this.kernel.sides[n];
    this.list.element.dataset.selecting = n;
  }

  selectAll(event) {
    if (event.key !== "a" || !event.ctrlKey && !event.metaKey) return;
    getSelection().selectAllChildren(this.list.element);
    event.preventDefault();
  }

  copy(event) {
    const {anchorNode, isCollapsed} = getSelection();
    if (isCollapsed || !this.list.element.contains(anchorNode)) return;
    const items = this.list.selectedItems(), start = items[0]?.start, end = items.at(-1)?.end;
    if (items.length < 2) return; // part of a line is the browser's to copy
    event.clipboardData.setData("text/plain", this.side.listing(start, end));
    event.preventDefault();
  }
}
