import { type ReactElement, type SyntheticEvent, useEffect, useId, useMemo, useRef, useState } from "react";
import type { JsonSchema } from "../../../llm/provider.js";
import { draftOf, type FieldIssue, readDraft } from "../../card/draft.js";
import { fieldOf } from "../../card/field.js";
import { valueText } from "../../card/wording.js";
import { useAttempt } from "../use-attempt.js";
import { FieldView } from "./field-view.js";

export interface WorkflowInputFormProps {
  prompt?: string;
  /** The JSON Schema of the value asked for. */
  schema: JsonSchema;
  /** To refuse the value, reject with an Error. Its `issues`, each a `path` and a `message`, go beside their fields. */
  onSubmit?(value: unknown): unknown;
  /** Default: "Confirm". */
  submitLabel?: string;
  /** The value that was given. With it, the form is read-only. */
  answer?: unknown;
}

export function WorkflowInputForm(props: WorkflowInputFormProps): ReactElement {
  const [sent, setSent] = useState<unknown>();
  const answer = props.answer === undefined ? sent : props.answer;
  if (answer === undefined) return <OpenForm key={JSON.stringify(props.schema)} {...props} onSent={setSent} />;
  return (
    <dl className="acc-form acc-answer">
      <dt title={props.prompt}>{paragraphsOf(props.prompt)[0] ?? "Answer"}</dt>
      <dd>{valueText(answer)}</dd>
    </dl>
  );
}

/** The question, then whatever is there to help with the answer. */
function paragraphsOf(prompt = ""): string[] {
  return prompt.split(/\n\s*\n/).filter(Boolean);
}

type OpenFormProps = WorkflowInputFormProps & { onSent(value: unknown): void };

function OpenForm({ prompt, schema, onSubmit, submitLabel = "Confirm", onSent }: OpenFormProps): ReactElement {
  const field = useMemo(() => fieldOf(schema), [schema]);
  const [draft, setDraft] = useState(() => draftOf(field));
  const [tried, setTried] = useState<{ draft: unknown }>();
  const attempt = useAttempt();
  const form = useRef<HTMLFormElement>(null);
  const promptId = useId();
  const [question, ...details] = paragraphsOf(prompt);

  const own: FieldIssue[] = [];
  const value = readDraft(field, draft, own);
  // A refusal is about what was sent, so it goes when the draft changes.
  const error = tried?.draft === draft && own.length === 0 ? attempt.error : undefined;
  const refused = (error as { issues?: FieldIssue[] } | undefined)?.issues ?? [];

  useEffect(() => {
    if (!tried && !attempt.error) return;
    const first = form.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    (first?.querySelector<HTMLElement>("input, textarea, select, button") ?? first)?.focus();
  }, [tried, attempt.error]);

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    setTried({ draft });
    if (own.length > 0) return;
    attempt.start(async () => {
      await onSubmit?.(value);
      onSent(value);
    });
  }

  return (
    <form ref={form} className="acc-form" aria-labelledby={question && promptId} noValidate onSubmit={submit}>
      {question && (
        <p className="acc-prompt">
          <strong id={promptId}>{question}</strong>
          {details.map((paragraph, index) => (
            <span key={index}>{paragraph}</span>
          ))}
        </p>
      )}
      <FieldView
        field={field}
        draft={draft}
        onChange={setDraft}
        label={question ?? "Value"}
        bare
        issues={tried ? [...own, ...refused] : []}
      />
      {error && refused.length === 0 && (
        <p className="acc-issue" role="alert">
          {error.message}
        </p>
      )}
      <div className="acc-actions">
        <button type="submit" className="acc-button" data-kind="primary" aria-disabled={attempt.busy}>
          {submitLabel}
        </button>
      </div>
    </form>
  );
}
