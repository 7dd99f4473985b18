import path from "node:path";
import ts from "typescript";

/** The declarations of Node, zod and agentcc are the same in every project, and are most of the work. */
const declarations = new Map();

/** What `tsc` would print in `dir`. Empty when it would pass. */
export function typeErrors(dir) {
  const { config } = ts.readConfigFile(path.join(dir, "tsconfig.json"), ts.sys.readFile);
  const { options, fileNames, errors } = ts.parseJsonConfigFileContent(config, ts.sys, dir);
  const host = ts.createCompilerHost(options);
  const parse = host.getSourceFile;
  host.getCurrentDirectory = () => dir;
  host.getSourceFile = (file, ...rest) => {
    if (file.startsWith(dir)) return parse(file, ...rest);
    if (!declarations.has(file)) declarations.set(file, parse(file, ...rest));
    return declarations.get(file);
  };
  const program = ts.createProgram({ rootNames: fileNames, options, host });
  return ts.formatDiagnostics([...errors, ...ts.getPreEmitDiagnostics(program)], host);
}
