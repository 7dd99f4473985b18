// How `explain --repeats` and `import --dedupe` grow. Ten times the files have ten times the repeated passages too.
import { bin, cpuTime, median, printTable, scratch } from "../measure.mjs";

const section = (topic) =>
  `## ${topic}\n\n${[1, 2, 3].map((part) => `Read \`{{ ${topic} }}\`, part ${part}, and say what it leaves out.\n`.repeat(4)).join("\n")}\n`;

/** Half are agents and half skills. Each has eight sections of its own, one that five files share, and one that all do. */
function sources(count) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => {
      const own = Array.from({ length: 8 }, (_, part) => section(`Topic ${n} ${part}`));
      const body = [section("House rules"), ...own, section(`Team t${Math.floor(n / 5)} habits`)].join("");
      const file = n % 2 === 0 ? `agents/n${n}.md` : `skills/n${n}/SKILL.md`;
      return [`.claude-src/${file}`, `---\nname: n${n}\ndescription: Helps\n---\n\n${body}`];
    }),
  );
}

export function run() {
  const rows = [100, 1000].map((count) => {
    const files = sources(count);
    const time = (...args) => `${Math.round(median([1, 2, 3].map(() => cpuTime([bin, ...args], scratch(files)))))} ms`;
    const megabytes = Object.values(files).join("").length / 2 ** 20;
    return [
      count,
      `${megabytes.toFixed(1)} MB`,
      time("compile"),
      time("explain", "--repeats"),
      time("import", "--dedupe"),
    ];
  });
  printTable(
    "Repeats: processor time",
    ["Sources", "Size", "First `compile`", "`explain --repeats`", "`import --dedupe`"],
    rows,
  );
}
