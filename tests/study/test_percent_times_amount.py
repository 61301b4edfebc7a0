import pandas as pd
import pytest

import rarity_core as rl


def test_small_risks_in_per_cent_are_not_taken_for_probabilities_of_a_loss():
    rows = pd.DataFrame({"fraud": [0, 0, 1, 1] * 5, "p": [0.1, 0.4, 0.3, 0.9] * 5, "value": range(10, 30)})
    roles = {"label": "fraud", "scores": "p", "amount": "value", "times_amount": "p"}
    assert rl.evaluate(rows, **roles).scores
    with pytest.raises(rl.InputError, match="is in per cent"):
        rl.evaluate(rows, **roles, risk_in_percent="p")
