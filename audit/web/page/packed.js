// Reads what packed_tables.cpp writes.

/** @typedef {{name: string, text: boolean, differences: number[]}} PackedColumn */

/**
 * @param {PackedColumn[]} columns
 * @param {string[]} strings
 * @param {number} stride how many rows back each difference reaches
 */
function unpackRows(columns, strings, stride) {
  const blank = Object.fromEntries(columns.map((column) => [column.name, column.text ? "" : 0]));
  const rows = (columns[0]?.differences ?? []).map(() => ({ ...blank }));
  for (const { name, text, differences } of columns) {
    const recent = new Array(stride).fill(0);
    for (let row = 0; row < rows.length; row++) {
      const value = (recent[row % stride] += differences[row]);
      rows[row][name] = text ? strings[value] : value;
    }
  }
  return rows;
}

/**
 * @param {string} packed
 * @returns {Promise<any>} each table by name, as an array of objects
 */
export async function unpackTables(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  const inflated = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  /** @type {{stride: number, strings: string[], tables: Record<string, PackedColumn[]>}} */
  const { stride, strings, tables } = await new Response(inflated).json();
  return Object.fromEntries(
    Object.entries(tables).map(([name, columns]) => [name, unpackRows(columns, strings, stride)]),
  );
}
