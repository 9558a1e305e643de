// A scrolling list that keeps only the items near its window in the document.
// Items may wrap, so it works in chunks, whose heights it learns as it goes.

const CHUNK = 50;
const GUESSED_HEIGHT = 19;

class LazyList {
  // A list of up to shortList items is drawn whole.
  constructor(className, draw, shortList = 0) {
    Object.assign(this, {draw, shortList});
    this.items = [];
    this.element = el("div", className);
    this.element.addEventListener("scroll", () => this.update());
    new ResizeObserver(() => this.update()).observe(this.element);
  }

  setItems(items) {
    this.items = items;
    const chunks = document.createDocumentFragment();
    for (let first = 0; first < items.length; first += CHUNK) {
      const chunk = chunks.appendChild(el("div"));
      chunk.style.height = Math.min(CHUNK, items.length - first) * GUESSED_HEIGHT + "px";
    }
    this.element.replaceChildren(chunks);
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
      else if (distance > 4 * reach && children[n].firstChild) this.empty(children[n], height);
    });
  }

  fill(n) {
    const chunk = this.element.children[n];
    if (!chunk || chunk.firstChild) return;
    chunk.replaceChildren(...this.items.slice(n * CHUNK, (n + 1) * CHUNK).map(this.draw));
    chunk.style.height = "";
  }

  empty(chunk, height) {
    chunk.style.height = height + "px";
    chunk.replaceChildren();
  }
}
