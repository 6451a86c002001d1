"""Whether a number's words bring up a quantity that the run never measured."""

import re

from harness.auditor.claims.phrases import Phrases
from harness.auditor.claims.terms import stem, terms
from harness.auditor.linking.sites import Site
from harness.auditor.linking.to_runs.facts import RunFacts

_NEVER_LOGGED = Phrases("""
    perplexity | latency | (?:response|run|wall|inference|training) ?time | throughput | memory | speed
    length | benchmarks? | mmlu | hellaswag | gsm8k | truthfulqa | bleu | rouge | toxicity | fluency
    entropy | cosine | correlat~ | variance | humans? | raters? | annotators? | participants | users
    people | agreed | agreement with | (?:attention )?heads? | neurons? | mlps? | simulation | deployment
    production | survey | revenue | costs? of
""")
_OF_ANY_RESULT = Phrases(r"""
    figures? | numbers? | values? | scor~ | shares? | differen~ | size | points? | logits? | rates? | chance
    get~ | got | gave | giv~ | c[ao]me~ | go~ | went | reach~ | stand~ | stood | sits? | sat | land~ | follow~
    end~ | finish~ | start~ | ris~ | rose | f[ae]ll~ | drop~ | \w+ly | \w+wards? | original | residual
    corresponding | absolute | terms | just | now | rows? | percent
""")
_MORE_OF = re.compile(
    r" (?:(?:more|fewer|less|as (?:many|much)) (?!than|likely|of )([a-z]+)"
    r"|(?:as )?(often|fast|slow|long|short|quick|cheap)(?:er)?\b)"
)


def counts_something_else(site: Site, facts: RunFacts) -> bool:
    """As in "27% fewer bugs" and "38% faster", unless the plan speaks of that."""
    more = _MORE_OF.match(site.after) if site.number.unit else None
    return more is not None and stem(more[1] or more[2]) not in facts.plan_terms


def names_unlogged(site: Site, facts: RunFacts) -> bool:
    return any(not facts.plan_terms.issuperset(terms(found[0])) for found in _NEVER_LOGGED.all(site.words))


def brings_new_words(site: Site, facts: RunFacts) -> bool:
    """Whether its clause has a word that neither the plan nor the text just before it has."""
    before = [site.plain[site.reach[0] : site.clause[0]], *(text for _, text in site.context)]
    own = {term for term in terms(_OF_ANY_RESULT.blank(site.plain[slice(*site.clause)])) if term.isalpha()}
    return bool(own - facts.plan_terms - set(terms(" ".join(before))))
