// The layout of the control flow. Blocks stand in code order, as in the listing,
// so that it stays readable however many there are. Jumps forward run in lanes
// on the right, and jumps back on the left. A jump table is one node.

const LANE = {widest: 8, narrowest: 3, room: 56};

// layOutFlow returns the nodes, the node of each block, the jumps, and the room
// that those take on either hand.
function layOutFlow(side) {
  const {nodes, nodeOf} = nodesOf(side), bundles = bundlesOf(nodes, nodeOf);
  const left = assignLanes(bundles.filter(bundle => bundle.back), nodes.length);
  const right = assignLanes(bundles.filter(bundle => !bundle.back), nodes.length);
  const jumps = bundles.flatMap(({back, distance, edges}) => edges.map(([from, to]) => ({from, to, back, distance})));
  return {nodes, nodeOf, jumps, left, right};
}

// nodesOf returns the nodes, each a run of blocks, and the node of each block.
function nodesOf(side) {
  const nodes = [], nodeOf = [], tableOf = new Map();
  for (const table of side.tables) {
    for (let block = table.start; block < table.end; block++) tableOf.set(block, table);
  }
  side.blocks.forEach((block, n) => {
    const table = tableOf.get(n);
    if (!table || table !== nodes.at(-1)?.table) nodes.push({start: block.start, blocks: [], changed: [], table});
    nodes.at(-1).blocks.push(block);
    nodes.at(-1).end = block.end;
    nodeOf.push(nodes.length - 1);
  });
  return {nodes, nodeOf};
}

// bundlesOf groups the jumps that can share a lane: those out of one table,
// and otherwise those into one node. Each bundle has its edges as [from, to].
// An edge to the next node needs no lane, and is noted in its node.
function bundlesOf(nodes, nodeOf) {
  const bundles = new Map();
  nodes.forEach((node, from) => {
    for (const to of new Set(node.blocks.flatMap(block => block.succs.map(succ => nodeOf[succ])))) {
      if (to === from + 1) node.fallsThrough = true;
      if (to === from + 1 || to === from && node.table) continue;
      const back = to <= from, key = `${back} ${node.table ? "from " + from : "to " + to}`;
      if (!bundles.has(key)) bundles.set(key, {back, edges: [], low: from, high: from});
      const bundle = bundles.get(key);
      bundle.edges.push([from, to]);
      bundle.low = Math.min(bundle.low, from, to);
      bundle.high = Math.max(bundle.high, from, to);
    }
  });
  return [...bundles.values()];
}

// assignLanes puts each bundle outside all shorter ones that it passes, and
// gives it its distance from the nodes. It returns the room that all take.
function assignLanes(bundles, nodeCount) {
  const taken = new Int32Array(nodeCount + 1), most = lanes => lanes.reduce((x, y) => Math.max(x, y), 0);
  for (const bundle of bundles.sort((x, y) => (x.high - x.low) - (y.high - y.low))) {
    const passed = taken.subarray(bundle.low, Math.max(bundle.high + bundle.back, bundle.low + 1));
    passed.fill(bundle.lane = most(passed) + 1);
  }
  const spacing = Math.max(Math.min(LANE.widest, LANE.room / most(taken)), LANE.narrowest);
  for (const bundle of bundles) bundle.distance = 6 + bundle.lane * spacing;
  return 12 + most(taken) * spacing;
}
