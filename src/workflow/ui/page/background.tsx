// A background run is first a toast, then a line of the feed, and a card once it is opened.
import { type ReactElement, useState } from "react";
import { STATUS_WORDS } from "../../card/wording.js";
import type { Run } from "../../engine/run.js";
import { Elapsed } from "../elapsed.js";
import { Icon, Mark } from "../icons.js";

const MAX_TOASTS = 3;

interface Background {
  toasts: Run[];
  shapeOf(run: Run): "card" | "toast" | "line";
  open(run: Run): void;
  dismiss(run: Run): void;
}

export function useBackground(runs: Run[]): Background {
  const [loadedAt] = useState(() => new Date().toISOString());
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());
  const [dismissed, setDismissed] = useState<ReadonlySet<string>>(new Set());
  // A dismissed toast comes back when its run asks something or fails.
  const news = (run: Run): string => `${run.id} ${run.inputRequest?.step ?? run.status === "failed"}`;
  const isCard = (run: Run): boolean => !run.background || opened.has(run.id);
  const toasts = runs
    .filter((run) => !isCard(run) && (!run.endedAt || run.endedAt > loadedAt))
    .slice(-MAX_TOASTS)
    .filter((run) => !dismissed.has(news(run)));
  return {
    toasts,
    shapeOf: (run) => (isCard(run) ? "card" : toasts.includes(run) ? "toast" : "line"),
    open: (run) => setOpened(new Set(opened).add(run.id)),
    dismiss: (run) => setDismissed(new Set(dismissed).add(news(run))),
  };
}

interface BriefProps {
  run: Run;
  onOpen(): void;
}

export function Toast({ run, onOpen, onDismiss }: BriefProps & { onDismiss(): void }): ReactElement {
  return (
    <div className="toast" data-run={run.id} data-status={run.status}>
      <Brief run={run} onOpen={onOpen} />
      <button
        type="button"
        className="acc-button"
        data-kind="quiet"
        aria-label={`Dismiss ${run.title}`}
        onClick={onDismiss}
      >
        <Icon name="close" />
      </button>
    </div>
  );
}

export function Line({ run, onOpen }: BriefProps): ReactElement {
  return (
    <div className="line" data-run={run.id} data-status={run.status}>
      <Brief run={run} onOpen={onOpen} />
    </div>
  );
}

function Brief({ run, onOpen }: BriefProps): ReactElement {
  return (
    <button type="button" className="brief" onClick={onOpen}>
      <Mark status={run.status} />
      <span className="brief-text">
        <strong>{run.title}</strong>
        <span>
          {STATUS_WORDS[run.status]}
          {run.status !== "waiting" && " in the background"}
        </span>
      </span>
      <span aria-hidden="true">
        <Elapsed of={run} />
      </span>
    </button>
  );
}
