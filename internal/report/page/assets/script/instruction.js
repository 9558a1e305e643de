// The text of one instruction: coloured, its operands clickable, its changed
// tokens marked.

// The mnemonic comes first, or after the predicate.
const MNEMONIC = /^(?:\(\S*\))?\s*(\S+)/d;

// partsOf lists the spans of a line that have a look of their own, in order.
function partsOf(side, i) {
  const text = side.text[i], [start, end] = MNEMONIC.exec(text).indices[1];
  const parts = [{start, end, look: "mnemonic"}];
  for (const [role, start, end] of triples(side.operands[i])) parts.push({start, end, look: "operand", role});
  const comment = text.indexOf("//"), body = comment < 0 ? text : text.slice(0, comment);
  for (const found of body.matchAll(/\bL\d+\b|\{.*\}/g)) {
    parts.push({start: found.index, end: found.index + found[0].length, look: found[0][0] === "L" ? "target" : "options"});
  }
  if (comment >= 0) parts.push({start: comment, end: text.length, look: "comment"});
  return parts.sort((x, y) => x.start - y.start);
}

// drawInstruction takes marks as flat pairs of offsets.
function drawInstruction(side, i, marks = []) {
  const text = side.text[i], line = el("code", "text");
  const write = (parent, start, end) => {
    for (let m = 0; m < marks.length; m += 2) {
      const from = Math.max(marks[m], start), to = Math.min(marks[m + 1], end);
      if (from >= to) continue;
      parent.append(text.slice(start, from), el("mark", "", text.slice(from, to)));
      start = to;
    }
    parent.append(text.slice(start, end));
    return parent;
  };
  let at = 0;
  for (const {start, end, look, role} of partsOf(side, i)) {
    if (start < at) continue;
    const part = write(el("span", look), start, end);
    if (look === "target") nameTarget(part, Number(text.slice(start + 1, end)));
    if (role !== undefined) part.dataset.role = role;
    write(line, at, start).append(part);
    at = end;
  }
  return write(line, at, text.length);
}

// nameTarget gives a jump's target the page's name for it, and keeps its mark.
function nameTarget(part, pc) {
  part.replaceChildren(part.querySelector("mark") ? el("mark", "", labelAt(pc)) : labelAt(pc));
  part.title = "Go there";
  part.dataset.pc = pc;
}

// highlightOperands gives each operand within node the classes that lookOf has for its role.
function highlightOperands(node, lookOf) {
  for (const operand of node.querySelectorAll(".operand")) {
    const classes = ["operand", lookOf(Number(operand.dataset.role))].filter(Boolean).join(" ");
    if (operand.className !== classes) operand.className = classes;
  }
}
