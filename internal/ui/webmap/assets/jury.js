// Jury runs, and the decisions of one.
import { ask, list } from "./api.js";
import { ago, h, to } from "./dom.js";
import { badge } from "./marks.js";
import { cardLink, empty, meta, more, rows, section } from "./parts.js";

function standing({ conflicted, needsReview, ruling }) {
  if (conflicted) return badge("conflict");
  if (needsReview) return badge("needs review");
  return badge(ruling ? (ruling.provisional ? "provisional" : "ruled") : "no ruling");
}

const heading = ({ label, title }) => [label, title].filter(Boolean).join(": ") || "A decision";

const runMeta = (run) => [h("code", run.runId.slice(0, 8)), run.actor, ago(run.time), cardLink(run.card)];

function decisionSheet(decision) {
  const jurors = decision.jurors ?? [];
  const vote = ({ name, family, reason, state, condition }) =>
    h("p.vote", h("b", name), ` (${family}) `, reason || state, condition && ` Condition: ${condition}`);
  const option = ({ letter, text }) => {
    const chosen = decision.ruling?.pick === letter;
    return h(`div.option${chosen ? ".chosen" : ""}`, h("b.letter", letter),
      h("div", h("p", text, " ", chosen && badge("the ruling")), jurors.filter(({ pick }) => pick === letter).map(vote)));
  };
  return h("article.sheet", h("div.sheet-head", h("h2", heading(decision)), standing(decision)),
    decision.context && h("p.text.quiet", decision.context), h("p.text", decision.question), decision.options.map(option),
    jurors.filter(({ pick }) => !decision.options.some(({ letter }) => letter === pick)).map(vote),
    meta(decision.standing, decision.ruling?.note));
}

async function runView(id) {
  const run = await ask("jury", { id });
  const whole = (key, title, text) => h("details", { id: key }, h("summary", title), h("pre", text));
  return () => h("div.page", h("p.crumbs", h("a", { href: to("jury") }, "Jury"), " / a run"), meta(runMeta(run)),
    run.decisions.map(decisionSheet),
    section("Word for word", whole("question", "The question", run.question),
      run.replies.map((reply) => whole(`reply-${reply.name}`, `${reply.name} (${reply.family}): ${reply.state}`, reply.text))));
}

export async function juryView({ name }) {
  if (name) return runView(name);
  const { runs, total } = await list("juries");
  const decisions = runs.flatMap((run) => run.decisions.map((decision) => ({ run, decision })));
  return () => h("div.page", h("h1", "Jury"), h("p.lead", "Questions put blind to models of several families, newest first."),
    rows(decisions, ({ run, decision }) => h("div.beside", standing(decision), h("div",
      h("a.title", { href: to("jury", run.runId) }, heading(decision)), h("p", decision.ruling?.text), meta(decision.standing, runMeta(run)))))
      || empty("No jury has sat. Begin with ", "dipper jury new"),
    more("juries", runs.length, total));
}
