"""Above the engines: the reducts of one problem, as attribute numbers, whichever engine runs."""

from logicreduct.solving.clause_space import ClauseSpace
from logicreduct.solving.concept_space import CONCEPT_ENGINES, AspTableSpace, ConceptSpace
from logicreduct.solving.selection import Selection
from logicreduct.solving.space import NothingSelected, Space
from logicreduct.solving.table_space import TableSpace
from logicreduct.solving.tolerance_space import ToleranceSpace

__all__ = [
    "CONCEPT_ENGINES",
    "AspTableSpace",
    "ClauseSpace",
    "ConceptSpace",
    "NothingSelected",
    "Selection",
    "Space",
    "TableSpace",
    "ToleranceSpace",
]
