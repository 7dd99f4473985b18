import { createLiquidEngine } from "agentcc";
import fc from "fast-check";
import { expect, test } from "vitest";
import { TEMPLATES } from "../support/agents.js";
import { project } from "../support/project.js";
import { repeats } from "../support/repeats.js";

const LEAVES = [
  "a ",
  "{{ x }}",
  "{{ item }}",
  "{{ list | join }}",
  "{{ missing }}",
  "{{ missing | default: 1 }}",
  "{{ forloop.index }}",
  "{{ nothing }}",
  "{% break %}",
  "{% continue %}",
  "{% assign x = 2 %}",
  "{% increment n %}",
  "{% raw %}{{ x }}{% endraw %}",
  '{% render "part" %}',
  '{% include "part" %}',
  '{% render "child" %}',
];

const template = fc.letrec((self) => ({
  any: fc
    .array(fc.oneof({ maxDepth: 3 }, fc.constantFrom(...LEAVES), self("tag")), { maxLength: 3 })
    .map((parts) => parts.join("")),
  tag: fc
    .tuple(self("any"), self("any"))
    .chain(([one, other]) =>
      fc.constantFrom(
        `{% if x == 1 %}${one}{% elsif list %}${other}{% endif %}`,
        `{% if nothing %}${one}{% else %}${other}{% endif %}`,
        `{% unless x %}${one}{% else %}${other}{% endunless %}`,
        `{% for item in list %}${one}{% endfor %}${other}`,
        `{% capture x %}${one}{% endcapture %}${other}`,
        `{% block body %}${one}{% endblock %}${other}`,
      ),
    ),
})).any;

// A compile walks common tags by itself. Only an asynchronous render leaves all of them to Liquid.
test("a compile renders any template as Liquid does, errors included", async () => {
  const p = project({
    [`${TEMPLATES}/part.liquid`]: "{% if x %}part {{ x }}{% endif %}",
    [`${TEMPLATES}/base.liquid`]: "<{% block one %}1{% endblock %}{% block two %}2{% endblock %}>",
    [`${TEMPLATES}/child.liquid`]: '{% layout "base" %}{% block two %}{{ block.super }}3{% endblock %}',
  });
  const liquid = await createLiquidEngine(p.dir);
  const options = { globals: { x: 1, list: ["p", "q"], nothing: null } };
  const outcome = async (render) => {
    try {
      return { text: await render() };
    } catch (error) {
      return { error: error.message };
    }
  };
  let rendered = 0;
  await fc.assert(
    fc.asyncProperty(template, async (text) => {
      const own = await outcome(() => liquid.parseAndRenderSync(text, {}, options));
      expect(own).toEqual(await outcome(() => liquid.parseAndRender(text, {}, options)));
      if (own.text) rendered++;
    }),
    { numRuns: repeats(1000) },
  );
  expect(rendered).toBeGreaterThan(repeats(200));
});
