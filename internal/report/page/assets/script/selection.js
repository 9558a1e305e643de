// The instruction or operand that the reader has picked, and the pane that
// lists its definitions and uses.

class Selection {
  // role is NONE for the whole instruction.
  constructor(side, at, role) {
    Object.assign(this, {side, at, role}, side.trace(at, role));
    this.looks = new Map();
    if (role === NONE) return;
    for (const use of this.uses) this.looks.set(`${use.at} ${use.theirRole}`, "use");
    for (const definition of this.definitions) this.looks.set(`${definition.at} ${definition.theirRole}`, "definition");
    this.looks.set(`${at} ${role}`, role >= FIRST_WRITE ? "definition picked" : "use picked");
  }

  lookOf(side, i, role) {
    return side === this.side ? this.looks.get(`${i} ${role}`) : undefined;
  }

  // sharesLine says whether instruction i comes from the same line of source.
  sharesLine(side, i) {
    const line = side.sourceLine(i);
    return side === this.side && line !== undefined && line === side.sourceLine(this.at);
  }

  operandText() {
    const [, start, end] = [...triples(this.side.operands[this.at])].find(([role]) => role === this.role);
    return this.side.text[this.at].slice(start, end);
  }
}

class Inspector {
  constructor(view) {
    this.view = view;
    this.title = el("div", "inspector-title");
    this.definitions = new LazyList("links definitions", link => this.drawLink(link, "definition"));
    this.uses = new LazyList("links uses", link => this.drawLink(link, "use"));
    this.headings = [el("h4"), el("h4")];
    this.element = el("div", "inspector", this.title, ...this.headings, this.definitions.element, this.uses.element);
  }

  show(selection) {
    this.element.classList.toggle("idle", !selection);
    if (!selection) {
      this.title.replaceChildren("Click an operand to see its definitions and uses, or a label to follow it.");
      return;
    }
    const {at, role, uses} = selection;
    const definitions = role >= FIRST_WRITE ? [{role, at, theirRole: role}] : selection.definitions;
    this.title.replaceChildren(...this.describe(selection));
    this.headings[0].textContent = count(definitions.length, "definition");
    this.headings[1].textContent = count(uses.length, "use");
    for (const [list, links] of [[this.definitions, definitions], [this.uses, uses]]) {
      list.setItems(links);
      list.element.scrollTop = 0;
      list.update();
    }
  }

  describe(selection) {
    const {side, at, role} = selection, {kernel} = this.view, row = side.rowOf[at];
    const line = side.sourceLine(at), noise = kernel.noise(row);
    const facts = [
      side.place(at),
      line && `${side.files[line.file].split(/[/\\]/).at(-1)}:${line.number}`,
      count(side.live[at], "register") + " live",
      side.executed && "executed " + count(side.executed[at], "time"),
      kernel.change(row)?.classes.join(", "),
      noise.length > 0 && "set aside: " + noise.join(", "),
    ];
    const subject = role === NONE ? "" : `${selection.operandText()}, ${ROLES[role]} of `;
    const where = (kernel.compared ? this.view.nameOf(side) + " " : "") + hex(side.pc[at]);
    return [el("b", "", subject + where), ...facts.filter(Boolean).map(fact => el("span", "", fact))];
  }

  drawLink({role, at, theirRole}, look) {
    const {side} = this.view.selection, part = el("span", "role", ROLES[look === "use" ? theirRole : role]);
    if (at === NONE) return el("div", "link", el("span", "pc", "entry"), el("span", "text", "an input of the kernel, or never written"), part);
    const text = drawInstruction(side, at);
    highlightOperands(text, other => other === theirRole && look);
    const link = button("link", el("span", "pc", hex(side.pc[at])), "Go there", () => this.view.visitLink(side, at));
    link.append(text, part);
    return link;
  }
}
