"""Keeping only the links that a system is sure of."""

from dataclasses import replace

from corefscope.documents import Prediction, Run
from corefscope.documents.links import sure_links
from corefscope.problems import CorefscopeError
from corefscope.systems.models import ModelSystem
from corefscope.systems.protocol import System


def missing_probabilities(system: System) -> str:
    """Say why one of our models has no link probabilities. Empty for any other system."""
    if not isinstance(system, ModelSystem) or system.card.calibration:
        return ""
    return (
        f"{system.card.name} has no link probabilities, only raw scores: it was converted, trained"
        " by an earlier release, or trained with too small a dev set."
    )


def check_threshold(system: System, least: float) -> None:
    """Refuse what can be refused before the system runs."""
    if not (isinstance(least, int | float) and 0 <= least <= 1):
        raise CorefscopeError(f"The minimum probability must be from 0 to 1, not {least!r}.")
    if least and (why := missing_probabilities(system)):
        raise CorefscopeError(why, "Leave out --min-probability.")


def with_sure_links(run: Run, least: float) -> Run:
    """The run without the links whose probability is under `least`."""
    if not least:
        return run
    for found in run.predictions.values():
        made = [link for link in found.links.values() if link.antecedent]
        has_links = any(len(entity) > 1 for entity in found.entities)
        if has_links and not (made and all(link.probability is not None for link in made)):
            raise CorefscopeError(
                f"{run.name} does not give its links probabilities.", "Leave out --min-probability."
            )
    return replace(run, predictions={key: _cut(p, least) for key, p in run.predictions.items()})


def _cut(prediction: Prediction, least: float) -> Prediction:
    entities, links = sure_links(prediction.entities, prediction.links, least)
    if detection := prediction.detection:
        candidates = tuple(
            each
            if each.span in links and links[each.span].antecedent
            else each._replace(antecedent=-1)
            for each in detection.candidates
        )
        detection = replace(detection, candidates=candidates)
    return replace(prediction, entities=entities, links=links, detection=detection)
