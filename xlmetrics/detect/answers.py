"""What each answer to a question would give, for the user to see before choosing."""

from xlmetrics.core.errors import UserError
from xlmetrics.core.keys import group_by
from xlmetrics.core.measure_list import choose
from xlmetrics.core.review.angles import on_circle
from xlmetrics.core.scoring import scores
from xlmetrics.detect.kind import is_on_circle
from xlmetrics.detect.proposal import Answer, Proposal, Question
from xlmetrics.detect.proposer import propose
from xlmetrics.text.wording import amount, counted, shortened

#: More figures than this would hide the answer's own words.
_MOST_FIGURES = 3
#: Each model's name, RMSE and count of rows.
_Figures = list[tuple[str, float, int]]


def questions_with_figures(proposal: Proposal) -> list[Question]:
    """With just the answers that lead to a report. If none does, it raises the reason."""
    found = []
    for question in proposal.questions:
        found.append(with_figures(proposal, question))
        if found[-1].answers[0].changes != question.answers[0].changes:
            break  # The later questions took for granted an answer that leads nowhere.
    return found


def with_figures(proposal: Proposal, question: Question) -> Question:
    outcomes: list[tuple[Answer, _Figures]] = []
    problems = []
    for answer in question.answers:
        try:
            outcomes.append(
                (answer, _figures(propose(proposal.sources, answer.applied_to(proposal.given))))
            )
        except UserError as problem:
            problems.append(problem)
    if not outcomes:
        raise problems[0]
    unchanged = set.intersection(*(set(figures) for _, figures in outcomes))
    is_one_model = len({name for _, figures in outcomes for name, _, _ in figures}) == 1
    answers = []
    for answer, figures in outcomes:
        shown = [each for each in figures if each not in unchanged] or figures
        said = [
            amount(rmse) + f" for {shortened(name, 24)}" * (not is_one_model) + f", on {counted(n)}"
            for name, rmse, n in shown[:_MOST_FIGURES]
        ]
        more = [counted(len(shown) - len(said), "more model")] * (len(shown) > len(said))
        answers.append(answer._replace(text=f"{answer.text} (RMSE {'; '.join(said + more)})"))
    return question._replace(answers=answers)


def _figures(proposal: Proposal) -> _Figures:
    found: _Figures = []
    for part in proposal.loaded().quantities:
        data = part.data.take(part.rows_at_lag(proposal.settings.lag))
        data = on_circle(data) if is_on_circle(proposal, part) else data
        table = scores(data, group_by((), len(data)), choose("RMSE"))
        names = [model.name for model in part.data.models]
        found += zip(names, table["RMSE"].values.tolist(), table["N"].values.tolist(), strict=True)
    return found
