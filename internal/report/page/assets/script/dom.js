// Building elements. Strings only ever become text nodes, so nothing in a
// kernel's name or source can become markup.

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(node, attributes);
  node.append(...children.filter(Boolean));
  return node;
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
}

function button(className, label, title, action) {
  const node = el("button", className, label);
  Object.assign(node, {type: "button", title});
  node.addEventListener("click", action);
  return node;
}

// centre scrolls pane, and nothing around it, so that node is in its middle.
function centre(pane, node) {
  const outer = pane.getBoundingClientRect(), inner = node.getBoundingClientRect();
  pane.scrollTop += inner.top - outer.top - (pane.clientHeight - inner.height) / 2;
}

// bringIntoView is centre for a node that is not in plain view yet.
function bringIntoView(pane, node, margin = 40) {
  const outer = pane.getBoundingClientRect(), inner = node.getBoundingClientRect();
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin) centre(pane, node);
}

function hex(pc) {
  return "0x" + pc.toString(16);
}

function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

// firstWhere bisects the indices below n, for a test that turns true once.
function firstWhere(n, test) {
  let low = 0;
  while (low < n) {
    const middle = (low + n) >> 1;
    if (test(middle)) n = middle;
    else low = middle + 1;
  }
  return low;
}

function heightInSight(node) {
  const {top, bottom} = node.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0);
}

// untilFound makes an element that shows once the browser's own find matches in it.
function untilFound(className, ...children) {
  const node = el("div", className, ...children);
  node.setAttribute("hidden", "until-found");
  return node;
}
