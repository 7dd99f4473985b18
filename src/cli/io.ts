interface OutputStream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** Where a command runs and prints. Prompts and live cards need a real terminal, and use the process's own. */
export interface Io {
  cwd: string;
  stdin: { isTTY?: boolean };
  stdout: OutputStream;
  stderr: OutputStream;
}
