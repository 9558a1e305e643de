// The controls above the code, and the keys that work them.

class Toolbar {
  constructor(view, name) {
    this.view = view;
    this.keys = {};
    this.position = el("span", "position");
    this.search = this.searchBox();
    this.element = el("div", "toolbar", ...(view.kernel.compared ? this.diffControls() : []), this.search, el("span", "name", name),
      this.control("c", "Collapse loops", () => view.toggleLoops(), () => view.outline.collapsed.size > 0),
      this.control("b", "Side panes", () => view.toggleSidePanes(), () => !view.aside.hidden));
  }

  diffControls() {
    const {view} = this;
    return [
      this.control("p", "Previous", () => view.step(-1)),
      this.control("n", "Next", () => view.step(+1)),
      this.position,
      this.control(".", "Next of this cause", () => view.followCause(view.cause)),
      this.control("s", "Show set aside", () => view.toggleSetAside(), () => view.outline.setAside),
      this.control("u", "Unfold all", () => view.refold(outline => outline.toggleUnfolded()), () => view.outline.unfolded),
    ];
  }

  // control makes a button with a key. With isOn it is a switch.
  control(key, label, action, isOn) {
    const node = button("control", label, `Key: ${key}`, () => {
      action();
      this.update();
    });
    node.append(el("kbd", "", key));
    this.keys[key] = {node, isOn};
    return node;
  }

  searchBox() {
    const box = Object.assign(el("input"), {type: "search", placeholder: "Find text or 0x offset  /", ariaLabel: "Find", spellcheck: false});
    box.addEventListener("input", () => box.classList.remove("not-found"));
    box.addEventListener("keydown", ({key, shiftKey}) => {
      if (key === "Enter") box.classList.toggle("not-found", !this.view.find(box.value, shiftKey ? -1 : +1));
      if (key === "Escape") box.blur();
    });
    return box;
  }

  // press reports whether the key means anything here.
  press(key) {
    if (key === "/") this.search.select();
    else if (key === "Escape") this.view.deselect();
    else if (key === "j" || key === "k") this.view.move(key === "j" ? +1 : -1);
    else if (Object.hasOwn(this.keys, key)) this.keys[key].node.click();
    else return false;
    return true;
  }

  // showCause offers the cause that is being followed, since its own line has scrolled away.
  showCause(node, cause) {
    node.hidden = !cause?.querySelector(".again");
    if (node.hidden) return;
    node.firstChild.data = "Cause: " + cause.querySelector(".again").textContent;
    node.title = cause.querySelector(".what").textContent;
  }

  update() {
    const {hunks, row} = this.view, passed = firstWhere(hunks.length, n => hunks[n] > row);
    this.position.textContent = passed ? `hunk ${passed} of ${hunks.length}` : count(hunks.length, "hunk");
    if (this.keys["."]) this.showCause(this.keys["."].node, this.view.cause);
    for (const {node, isOn} of Object.values(this.keys)) {
      if (isOn) node.ariaPressed = isOn();
    }
  }
}
