// The data of one kernel, as data.go writes it, and the questions asked of it.

const NONE = -1;

// The parts that an operand can play, in the order of flow.Role.
const ROLES = ["src0", "src1", "src2", "predicate", "accumulator", "descriptor", "address", "float mode", "dst", "flag", "accumulator"];
const FIRST_WRITE = ROLES.indexOf("dst");

async function readKernel(script) {
  if (script.type === "application/json") return new Kernel(JSON.parse(script.textContent));
  const packed = atob(script.textContent), bytes = new Uint8Array(packed.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = packed.charCodeAt(i);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Kernel(JSON.parse(await new Response(unpacked).text()));
}

function* triples(flat) {
  for (let i = 0; i < flat?.length; i += 3) yield flat.slice(i, i + 3);
}

// Side is one kernel. at gives its instruction in each row, or NONE.
class Side {
  constructor(data, at) {
    Object.assign(this, data);
    this.at = at ?? data.text.map((_, i) => i);
    this.rowOf = new Int32Array(this.text.length);
    this.at.forEach((i, row) => { if (i !== NONE) this.rowOf[i] = row; });
    this.blockOf = new Int32Array(this.text.length);
    this.blocks.forEach((block, n) => this.blockOf.fill(n, block.start, block.end));
  }

  // label is the listing's name for the block that starts at instruction i, if one does.
  label(i) {
    return i !== NONE && this.blocks[this.blockOf[i]].start === i ? "L" + this.pc[i] : "";
  }

  indexAt(pc) {
    return this.pc.indexOf(pc);
  }

  // place names the loop and the region around instruction i.
  place(i) {
    return this.places.findLast(place => place.start <= i)?.name ?? "";
  }

  // sourceLine is an entry of this.source, or undefined.
  sourceLine(i) {
    return this.source[this.line[i]];
  }

  // definitions lists what instruction i reads, as {role, at, theirRole}. An at
  // of NONE is an input of the kernel.
  definitions(i) {
    return Array.from(triples(this.defs[i]), ([role, at, theirRole]) => ({role, at, theirRole}));
  }

  // uses lists the readers of what instruction i writes, in the same form.
  uses(i) {
    this.readers ??= this.invertDefs();
    return this.readers.get(i) ?? [];
  }

  invertDefs() {
    const readers = new Map();
    this.text.forEach((_, reader) => {
      for (const {role, at, theirRole} of this.definitions(reader)) {
        if (!readers.has(at)) readers.set(at, []);
        readers.get(at).push({role: theirRole, at: reader, theirRole: role});
      }
    });
    return readers;
  }

  // trace follows an operand of instruction i, or all of them if role is NONE.
  // For a source, the uses are all the readers of its definitions.
  trace(i, role) {
    const playing = (links, wanted) => links.filter(link => wanted === NONE || link.role === wanted);
    const definitions = playing(this.definitions(i), role).sort((x, y) => x.role - y.role || x.at - y.at);
    if (role === NONE || role >= FIRST_WRITE) return {definitions, uses: playing(this.uses(i), role)};
    const uses = new Map();
    for (const {at, theirRole} of definitions.filter(link => link.at !== NONE)) {
      for (const use of playing(this.uses(at), theirRole)) uses.set(`${use.at} ${use.theirRole}`, use);
    }
    return {definitions, uses: [...uses.values()].sort((x, y) => x.at - y.at)};
  }
}

// Kernel is a listing, with one side, or a comparison, with two aligned in rows.
class Kernel {
  constructor({sides, rows}) {
    this.sides = sides.map((side, n) => new Side(side, rows?.at[n]));
    this.rows = rows;
    this.compared = Boolean(rows);
    this.length = this.sides[0].at.length;
    this.loops = this.findLoops();
  }

  // change is what changed in a row, as {reason, classes}, or undefined.
  change(row) {
    return this.rows?.changes[this.rows.change[row]];
  }

  // noise names what was set aside in a row.
  noise(row) {
    const set = this.rows?.noise[row];
    return set ? this.rows.noiseNames.filter((_, bit) => set >> bit & 1) : [];
  }

  // differs says whether a row has a change or, if setAside, noise.
  differs(row, setAside) {
    return this.compared && (this.rows.change[row] !== NONE || setAside && this.rows.noise[row] !== 0);
  }

  // kind is added, removed or modified, for a row that differs.
  kind(row) {
    const [a, b] = this.sides;
    return a.at[row] === NONE ? "added" : b.at[row] === NONE ? "removed" : "modified";
  }

  // sideIn returns preferred if it has an instruction in the row, else the other side.
  sideIn(row, preferred = this.sides.at(-1)) {
    return preferred.at[row] !== NONE ? preferred : this.sides.find(side => side !== preferred);
  }

  // nearest gives a side's instruction in each row. Where it has none, that is
  // the next one if the other side stays in its block until then, else the last.
  nearest(side) {
    const other = this.sides.find(s => s !== side), nearest = Int32Array.from(side.at);
    const blockIn = row => other.blockOf[other.at[row]];
    for (let row = this.length - 1, next = NONE; row >= 0; row--) {
      if (side.at[row] !== NONE) next = row;
      else if (next !== NONE && blockIn(row) === blockIn(next)) nearest[row] = side.at[next];
    }
    nearest.forEach((i, row) => { if (i === NONE) nearest[row] = nearest[row - 1] ?? 0; });
    return nearest;
  }

  // findLoops gives the rows, from start up to end, of B's loops and of those
  // that only A has. Outer loops come before the ones inside them.
  findLoops() {
    const inRows = side => side.loops.map(loop => ({...loop, side, ...this.rowsOf(side, loop)}));
    const last = this.sides.at(-1), loops = inRows(last);
    const isLooped = i => i !== NONE && last.blocks[last.blockOf[i]].loop !== NONE;
    if (this.compared) {
      loops.push(...inRows(this.sides[0]).filter(loop => !last.at.slice(loop.start, loop.end).some(isLooped)));
    }
    return loops.sort((x, y) => x.start - y.start || y.end - x.end);
  }

  // rowsOf spans a run of instructions, whose rows may be in another order.
  rowsOf(side, run) {
    const rows = side.rowOf.subarray(run.start, run.end);
    return {start: rows.reduce((x, y) => Math.min(x, y)), end: rows.reduce((x, y) => Math.max(x, y)) + 1};
  }
}
