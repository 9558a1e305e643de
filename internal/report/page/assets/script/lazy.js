// A scrolling list that draws only the items near its window. The others may
// stand in the document as hidden text, for the browser's find.
// Items may wrap, so it works in chunks, whose heights it learns as it goes.

const CHUNK = 50;
const GUESSED_HEIGHT = 19;

class LazyList {
  // textOf gives what can be found in an item. A list of up to shortList items is drawn whole.
  constructor(className, draw, {textOf, shortList = 0} = {}) {
    Object.assign(this, {draw, textOf, shortList});
    this.items = [];
    this.element = el("div", className);
    this.element.addEventListener("scroll", () => this.update());
    this.element.addEventListener("beforematch", ({target}) => this.showMatch(target));
    new ResizeObserver(() => this.update()).observe(this.element);
  }

  setItems(items) {
    this.items = items;
    const chunks = document.createDocumentFragment();
    for (let n = 0; n * CHUNK < items.length; n++) {
      this.empty(chunks.appendChild(el("div")), n, this.itemsIn(n).length * GUESSED_HEIGHT);
    }
    this.element.replaceChildren(chunks);
  }

  itemsIn(n) {
    return this.items.slice(n * CHUNK, (n + 1) * CHUNK);
  }

  // showMatch draws the item whose hidden text the browser has found.
  showMatch(text) {
    const chunk = text.parentNode, position = node => [...node.parentNode.children].indexOf(node);
    if (isUndrawn(chunk)) centre(this.element, this.nodeOf(position(chunk) * CHUNK + position(text)));
  }

  // selectedItems lists those that the selection touches. Firefox splits it around what cannot be selected.
  selectedItems() {
    const selection = getSelection(), range = selection.getRangeAt(0).cloneRange(), last = selection.getRangeAt(selection.rangeCount - 1);
    range.setEnd(last.endContainer, last.endOffset);
    return [...this.element.children].flatMap((chunk, n) =>
      range.intersectsNode(chunk) ? this.itemsIn(n).filter((_, within) => range.intersectsNode(chunk.children[within])) : []);
  }

  // nodeOf draws an item, and enough around it to fill the window.
  nodeOf(index) {
    const n = Math.floor(index / CHUNK);
    for (let near = n - 2; near <= n + 2; near++) this.fill(near);
    return this.element.children[n].children[index % CHUNK];
  }

  // top returns the first item in the window, and how far below the edge it starts.
  top() {
    if (this.items.length === 0) return {offset: 0};
    const chunks = this.element.children, edge = this.element.getBoundingClientRect().top;
    const firstInView = nodes => Math.min(firstWhere(nodes.length, n => nodes[n].getBoundingClientRect().bottom > edge), nodes.length - 1);
    const n = firstInView(chunks);
    this.fill(n);
    const within = firstInView(chunks[n].children);
    return {item: this.items[n * CHUNK + within], offset: this.offsetOf(chunks[n].children[within])};
  }

  offsetOf(node) {
    return node.getBoundingClientRect().top - this.element.getBoundingClientRect().top;
  }

  // pin scrolls an item to offset pixels below the window's edge.
  pin(index, offset) {
    const node = this.nodeOf(index);
    this.element.scrollTop += this.offsetOf(node) - offset;
    this.update();
  }

  update() {
    const {children, scrollTop, clientHeight} = this.element, reach = CHUNK * GUESSED_HEIGHT;
    if (clientHeight === 0) return;
    // All measuring comes first, so that the page is laid out once.
    const plan = Array.from(children, chunk => ({
      height: chunk.offsetHeight,
      distance: Math.max(scrollTop - chunk.offsetTop - chunk.offsetHeight, chunk.offsetTop - scrollTop - clientHeight),
    }));
    plan.forEach(({height, distance}, n) => {
      if (distance < reach || this.items.length <= this.shortList) this.fill(n);
      else if (distance > 4 * reach && !isUndrawn(children[n]) && !holdsSelectionEnd(children[n])) this.empty(children[n], n, height);
    });
  }

  fill(n) {
    const chunk = this.element.children[n];
    if (!chunk || !isUndrawn(chunk)) return;
    chunk.replaceChildren(...this.itemsIn(n).map(this.draw));
    chunk.className = chunk.style.height = "";
  }

  empty(chunk, n, height) {
    chunk.className = "undrawn";
    chunk.style.height = height + "px";
    chunk.replaceChildren(...this.textOf ? this.itemsIn(n).map(item => untilFound("", this.textOf(item))) : []);
  }
}

function isUndrawn(chunk) {
  return chunk.className === "undrawn";
}

function holdsSelectionEnd(chunk) {
  const {anchorNode, focusNode} = getSelection();
  return chunk.contains(anchorNode) || chunk.contains(focusNode);
}
