export function toDelimited(rows) {
  const cell = (value) => `"${String(value).replaceAll('"', '""')}"`;
  return rows.map((row) => row.map(cell).join(",")).join("\r\n");
}
