"""How much a text sounds like each repo.

The score is a log likelihood ratio: the text as written in this repo, against the text as written anywhere else.
"Anywhere else" is a blend of software projects at large and the other repos of the workspace, so a word counts for
little if everyone uses it, and a task that belongs to no repo scores low in all of them.
"""

from collections import defaultdict
from itertools import pairwise
from math import cbrt, log
from typing import NamedTuple

from workspace_todo.operations.routing.common_words import RARE
from workspace_todo.operations.routing.counts import code_of
from workspace_todo.operations.routing.terms import spellings, terms_in, usual_share
from workspace_todo.operations.routing.vocabulary import Vocabulary

_SURE = 2.4
"""The lead over the runner-up that decides, among a few repos."""
_FEW_REPOS, _FEW_REPOS_WITH_HISTORY = 5, 6
"""Among more, the lead rises with the log of their number, since it is likelier that one fits by chance."""
_UNSEEN_TERMS = 200
"""A small file shows little of its repo, so this many terms are taken to be still to come."""
_MISS = 0.5
"""The weight of a term that the repo never used. New tasks are about new things, so it says little."""
_PAIR_CHANCE, _PAIR_CHANCE_WITH_HISTORY = 300, 100
"""How much more often two words stand together than their shares alone predict."""
_PAIR_FLOOR = 0.1
"""Even the rarest pair is expected this many times by chance."""
_GENERIC_FROM = 0.001
"""The share from which a word is everyone's."""
_SHORTLIST = 5
_WORDS_SHOWN = 3
_ORIGINS_SHOWN = 3


class Match(NamedTuple):
    repo: str
    score: float
    weights: dict[str, float]
    """What each term that it shares with the text says for it."""
    generic: bool
    """All that it shares with the text could be said anywhere, as "add tests" could."""


class Likeness:
    def __init__(self, vocabularies: dict[str, Vocabulary]) -> None:
        self._vocabularies = vocabularies
        # Witten and Bell's estimate of the chance that the next term is new to the repo.
        self._novelty = {
            repo: (vocabulary.distinct + _UNSEEN_TERMS) / (vocabulary.distinct + _UNSEEN_TERMS + vocabulary.size)
            for repo, vocabulary in vocabularies.items()
        }
        # Commits give a far larger sample of a repo's words, so less is put down to chance.
        has_history = any(vocabulary.has_history for vocabulary in vocabularies.values())
        self._few_repos = _FEW_REPOS_WITH_HISTORY if has_history else _FEW_REPOS
        self._pair_chance = _PAIR_CHANCE_WITH_HISTORY if has_history else _PAIR_CHANCE
        self._known_weights: dict[str, dict[str, float]] = {}

    def matches(self, text: str) -> list[Match]:
        """The repos that the text sounds more like than not, the best first."""
        sequence = terms_in(text)
        terms, pairs = list(dict.fromkeys(sequence)), list(dict.fromkeys(pairwise(sequence)))
        shared: dict[str, dict[str, float]] = defaultdict(dict)
        for term in terms:
            for repo, weight in self._weights(term).items():
                shared[repo][term] = weight
        totals = {
            repo: sum(weights.values()) + (len(terms) - len(weights)) * _MISS * log(self._novelty[repo])
            for repo, weights in shared.items()
        }
        shortlist = sorted(totals, key=lambda repo: (-totals[repo], repo))[:_SHORTLIST]
        for pair in pairs:
            for repo, weight in self._pair_weights(pair, shortlist).items():
                totals[repo] += weight
        # The words of one title are far from independent, so a long title must not win by its length.
        matches = [
            Match(repo, totals[repo] / cbrt(len(terms)), shared[repo], _is_generic(list(shared[repo])))
            for repo in shortlist
            if totals[repo] > 0
        ]
        return sorted(matches, key=lambda match: -match.score)

    def is_sure(self, matches: list[Match], *, hinted: bool = False) -> bool:
        """Whether the first is well ahead both of the second, and of belonging to no repo at all.

        With another hint that points the same way, half the lead is enough.
        """
        if not matches or matches[0].generic:
            return False
        lead = matches[0].score - (matches[1].score if matches[1:] else 0)
        needed = _SURE + log(max(len(self._vocabularies) / self._few_repos, 1))
        return lead >= (needed / 2 if hinted else needed)

    def contenders(self, matches: list[Match]) -> list[str]:
        """The repos worth naming when none is sure."""
        return [match.repo for match in matches if not match.generic and match.score >= matches[0].score / 2]

    def evidence(self, text: str, match: Match) -> tuple[list[str], list[str]]:
        """The words of the text that count most, and where the repo has them."""
        written = spellings(text)
        terms = _telling_terms(match.weights)
        words = list(dict.fromkeys(written[term] for term in terms))[:_WORDS_SHOWN]
        origins = self._vocabularies[match.repo].origins_of([code_of(term) for term in terms if written[term] in words])
        return words, [origin.label for origin in origins[:_ORIGINS_SHOWN]]

    def _weights(self, term: str) -> dict[str, float]:
        """What the term says for each repo that uses it."""
        if term not in self._known_weights:
            code, usual = code_of(term), usual_share(term)
            counts = {repo: count for repo, words in self._vocabularies.items() if (count := words.term_count(code))}
            shares = {repo: count / (self._vocabularies[repo].size + _UNSEEN_TERMS) for repo, count in counts.items()}
            total, others = sum(shares.values()), max(len(self._vocabularies) - 1, 1)
            weights = self._known_weights[term] = {}
            for repo, count in counts.items():
                own = count / self._vocabularies[repo].size
                elsewhere = (usual + (total - shares[repo]) / others) / 2
                weights[repo] = log(self._novelty[repo] + (1 - self._novelty[repo]) * own / elsewhere)
        return self._known_weights[term]

    def _pair_weights(self, pair: tuple[str, str], repos: list[str]) -> dict[str, float]:
        """What it adds that the two terms stand together, if they do so in just one of the repos."""
        users = [repo for repo in repos if all(repo in self._weights(term) for term in pair)]
        counts = {repo: count for repo in users if (count := self._vocabularies[repo].pair_count(code_of(*pair)))}
        chance = self._pair_chance * usual_share(pair[0]) * usual_share(pair[1])
        return {
            repo: log(1 + count / (self._vocabularies[repo].size * chance + _PAIR_FLOOR))
            for repo, count in counts.items()
            if len(counts) == 1
        }


def _is_generic(terms: list[str]) -> bool:
    """A term that is shared alone must be a rare one."""
    rarest = min(map(usual_share, terms))
    return rarest >= _GENERIC_FROM or (len(terms) == 1 and rarest > RARE)


def _telling_terms(weights: dict[str, float]) -> list[str]:
    strongest = sorted(weights, key=lambda term: -weights[term])
    return [term for term in strongest if weights[term] >= weights[strongest[0]] / 2] or strongest
