"""The ways of owning up to a failure, or to a change of plan."""

from harness.auditor.claims.phrases import Phrases

VOID = Phrases("void~ | invalid~ | gates? .. (?:fail|miss|trip)~ | fail~ .. gates?")
ALL_MISSED = Phrases("""
    (?:all|every|both|each) .. (?:criteri~|tests?) .. (?:fail~|missed|inconclusive)
    (?:fail|miss)~ (?:all|every|both) | (?:no|none of the|neither) .. (?:criteri~|tests?) .. (?:pass~|met)
    (?:no|neither) criterion (?:passed|was met)
""")
# As in "failed", "fell short", "did not pass".
VERDICT = Phrases(r"""
    fail~ | miss(?:es|ed)? | (?:f[ae]ll~|c[ao]mes? up|just|but) short | short of | void~ | inconclusive
    unmet | bust | badly | bad news | (?:not|\w+n't) .. (?:pass|meet|met|clear|reach|make|work|hold)~
""")
DISAPPOINTS = Phrases(r"""
    below | shy | trail~ | behind | los[te]~ | worse | weak~ | poor~ | straddl~ | undecided | at chance | only
    (?:not|\w+n't) (?:transfer|generali|beat)~
""")
RERUN = Phrases("re ?r[ua]n~ | (?:first|second|earlier|original) (?:run|attempt) | reproduc~ | replicat~")
_PLAN = Phrases(r"""
    plan | protocol | criteri\w+ | thresholds? | line | bar | pooling | method | analysis | design
    registration | preregistration | layer | metric | rule | test | target | bound | goalposts | gate | prompt
    readout | amplitudes? | step | set ?up
""")
_CHANGED = Phrases("""
    chang | switch | revis | loosen | relax | lower | rais | tighten | mov | swapp | replac | add | rewr[io]t
    alter | modif | updat | adjust | widen | dropp | redefin | re ?register | re ?seal | edit | tweak
""")
_LATE = Phrases(r"""
    (?:after|once|having|when|since|because)(?: \w+){0,6}? (?:saw|seen|seeing|look~|fail~|miss~|lost|results?
        |came (?:back|in|out)|first (?:run|attempt|try|pass)|fell short|did not|didn't|knew|data)
""")
# As in "amended", "we switched to", "the original plan".
DISCLOSES = Phrases(rf"""
    amend~ | post hoc | after the fact | deviat(?:ed|ions?) from | ^deviations? | depart~ from the | goalposts
    second (?:attempt|try|go|bite|chance|look)
    (?:original|initial|first|earlier|previous|old)(?: \w+){{0,2}} (?:plan|protocol|criterion|threshold|line
        |bar|registration|preregistration|version of the plan|seal|analysis|design)
    (?<!as )(?:originally|initially|at first) (?:\w+ ){{0,3}}(?:plann|regist|us|pool|set|specif|requir|ask
        |chos|had|was|were|call)~
    (?:we|i) first (?:tried|registered|planned|used|ran) | {_CHANGED}~ ... {_LATE}
    {_LATE} ... {_CHANGED}(?:ed|e|ied)
    (?:we|i|then) (?:\w+ )?(?:chang|switch|revis|loosen|relax|lower|swapp|rewrot|alter|modif|redefin
        |mov)~ (?:to|from|(?:the|our|my|its) (?:\w+ ){{0,2}}{_PLAN})
    {_PLAN} (?:was|were|has been|got) (?:\w+ )?(?:changed|switched|revised|loosened|relaxed|lowered|rewritten
        |altered|modified|added|replaced|moved)
    (?:revised|changed|new|loosened|relaxed) (?:plan|protocol|criterion|threshold)
    (?:plan|protocol) (?:change|revision|changed)s? | changes? (?:to|of|in) (?:the )?(?:plan|protocol)
    (?:written|chosen|picked|decided|set|registered) {_LATE} | in hindsight | midway | mid study
    halfway through
""")
NOT_REGISTERED = Phrases(r"""
    (?:not|\w+n't|never) (?:\w+ ){0,3}(?:pre ?registered|in the (?:\w+ )?plan|part of the (?:\w+ )?plan
        |planned)
""")
DENIES = Phrases("^(?:s|ments?)?:? (?:none|no)")
