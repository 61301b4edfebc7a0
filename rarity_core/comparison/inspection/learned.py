"""What a fitted model can show of itself: its rules, its tree's disjuncts, or its progress by labels used."""

from dataclasses import dataclass

import numpy as np
from imblearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from rarity_core.comparison.inspection.clauses import Clause, clauses_of
from rarity_core.data.dataset import Dataset
from rarity_core.data.scores import Scores
from rarity_core.estimators.shared.base import Mask
from rarity_core.estimators.shared.conditions import Rule, leaf_rules
from rarity_core.evaluation.sweep import Floats, sweep_of
from rarity_core.methods.pipeline import Matrix, layout_of

MOST_RULES = 60


@dataclass(frozen=True)
class TestedRule:
    clauses: tuple[Clause, ...]
    for_rare: bool
    covered: int  # held-out rows
    right: int  # those of them in the class that the rule speaks for

    def text(self, dataset: Dataset) -> str:
        return " and ".join(filter(None, (clause.text(dataset) for clause in self.clauses))) or "always"


@dataclass(frozen=True, eq=False)
class Learned:
    rules: tuple[TestedRule, ...] = ()
    rule_count: int | None = None  # of which the first MOST_RULES are kept
    disjuncts: Floats | None = None  # for each held-out row: its leaf's training rows, and whether it was misjudged
    progress: Floats | None = None  # labels used, and the held-out AUC then


def learned_by(pipeline: Pipeline, x: Matrix, is_rare: Mask, is_wrong: Mask, rare: int) -> Learned | None:
    """`x` holds the held-out rows, as they were read. `rare` is the label of the smaller class."""
    model, steps = pipeline[-1], pipeline.named_steps
    tree = model if isinstance(model, DecisionTreeClassifier) else getattr(model, "decision_tree_", None)
    if "derive" in steps or (tree is None and not hasattr(model, "rules_") and not hasattr(model, "staged_scores")):
        return None
    for _, step in pipeline.steps[:-1]:
        x = x if hasattr(step, "fit_resample") else step.transform(x)
    is_mirrored = getattr(model, "rare_", rare) != rare  # a sampler can make the other class the smaller one
    if hasattr(model, "staged_scores"):
        stages = [
            (used, sweep_of(Scores("", scores, is_rare ^ is_mirrored)).auc) for used, scores in model.staged_scores(x)
        ]
        return Learned(progress=np.array(stages, dtype=float).T)

    rules: list[Rule] | None = getattr(model, "rules_", None)
    if rules is None:
        leaves, sizes = leaf_rules(tree, rare if tree is model else 1), tree.tree_.n_node_samples  # type: ignore[union-attr]
        rules = [
            leaves[leaf]
            for leaf in sorted(leaves, key=lambda leaf: -sizes[leaf])
            if leaves[leaf].for_rare != is_mirrored
        ]
    layout = layout_of(pipeline)
    columns = steps["select"].get_support(indices=True) if "select" in steps else np.arange(x.shape[1])
    tested = []
    for rule in rules[:MOST_RULES]:
        covered, for_rare = rule.covers(x), bool(rule.for_rare != is_mirrored)
        clauses = clauses_of(rule, layout, columns)
        tested.append(TestedRule(clauses, for_rare, int(covered.sum()), int(np.sum(is_rare[covered] == for_rare))))
    disjuncts = None if tree is None else np.stack((tree.tree_.n_node_samples[tree.apply(x)], is_wrong))
    return Learned(tuple(tested), len(rules), disjuncts)
