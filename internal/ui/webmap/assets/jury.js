// Jury runs, and the decisions of one.
import { ask, list } from "./api.js";
import { count, h, to } from "./dom.js";
import { badge } from "./marks.js";
import { byline, cardLink, empty, fold, meta, more, rows, section } from "./parts.js";

function standing({ conflicted, needsReview, ruling }) {
  if (conflicted) return badge("conflict");
  if (needsReview) return badge("needs review");
  return badge(ruling ? (ruling.provisional ? "provisional" : "ruled") : "no ruling");
}

const heading = ({ label, title }) => [label, title].filter(Boolean).join(": ") || "A decision";

const runMeta = (run) => [h("code", run.runId.slice(0, 8)), ...byline(run), cardLink(run.card)];

const conditionWords = { holds: "holds", fails: "failed", unconfirmed: "is not confirmed", disputed: "is disputed" };

// vote shows one juror's part. A pick with a condition counts only while that holds.
function vote({ name, family, pick, reason, state, condition, confirmed }) {
  const counted = pick && (!condition || confirmed === "holds");
  return h(`p.vote${counted ? "" : ".uncounted"}`, h("b", name), ` (${family}) `, !counted && [badge("not counted"), " "],
    !pick && `${state}. `, reason, condition && h("i", ` Its condition ${conditionWords[confirmed] ?? confirmed}: ${condition}`));
}

function tally({ tally: counts, jurors }) {
  const counted = counts.reduce((sum, { votes }) => sum + votes, 0);
  const picks = counts.map(({ pick, votes }) => `${pick} ${votes}`).join(", ") || "no votes";
  return h("p.count", h("b", "Tally: "), `${picks} (${counted} of ${count(jurors.length, "juror")} counted)`);
}

const builtOn = (use) => h("span", use.commit ? h("code", use.commit.slice(0, 8)) : cardLink(use.card, use.title), ` (on ${use.pick}) `);

function decisionSheet(decision) {
  const jurors = decision.jurors ?? [];
  const votesFor = (letter) => jurors.filter(({ pick }) => pick === letter).map(vote);
  const option = ({ letter, text, proposedBy }) => {
    const chosen = decision.ruling?.pick === letter;
    return h(`div.option${chosen ? ".chosen" : ""}`, h("b.letter", letter),
      h("div", h("p", text, " ", proposedBy && h("small", `(proposed by ${proposedBy}) `), chosen && badge("the ruling")), votesFor(letter)));
  };
  const isNonePicked = decision.ruling?.pick === "none" || jurors.some(({ pick }) => pick === "none");
  const line = (label, content) => content?.length > 0 && h("p.text", h("b", `${label}: `), content);
  return h("article.sheet", h("div.sheet-head", h("h2", heading(decision)), standing(decision)),
    decision.context && h("p.text.quiet", decision.context), h("p.text", decision.question), decision.options.map(option),
    isNonePicked && option({ letter: "none", text: "None of the options" }),
    votesFor(""),
    jurors.length > 0 && tally(decision),
    line("Agreed", decision.agreed), line("The convener's view (no vote)", decision.mine), line("Built on it", decision.uses.map(builtOn)),
    meta(decision.standing, decision.next && h("code.command", decision.next)));
}

async function runView(id) {
  const run = await ask("jury", { id });
  const whole = (key, title, text) => fold(`${run.runId}-${key}`, title, h("pre", text));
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
