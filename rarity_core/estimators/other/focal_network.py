"""A network with one hidden layer, trained on the focal loss."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logit
from sklearn.preprocessing import StandardScaler

from rarity_core.estimators.shared.base import Mask, Matrix, Random, RiskClassifier
from rarity_core.evaluation.sweep import Floats

_BATCH_ROWS = 200


def focal_loss(logits: Floats, is_rare: Mask, gamma: float, alpha: float) -> tuple[Floats, Floats]:
    """Each row's loss, and its derivative by the row's logit of being rare."""
    signs = np.where(is_rare, 1.0, -1.0)
    margins = signs * logits
    right = expit(margins)
    wrong = expit(-margins)
    log_right = log_expit(margins)
    weights = np.where(is_rare, alpha, 1 - alpha) * wrong**gamma
    losses = -weights * log_right
    slopes = signs * weights * (gamma * right * log_right - wrong)
    return losses, slopes


class Layers(NamedTuple):
    """A network's weights, or a gradient of the same shape."""

    hidden_weights: Matrix
    hidden_biases: Floats
    output_weights: Floats
    output_bias: Floats

    def activations(self, x: Matrix) -> Matrix:
        return np.maximum(x @ self.hidden_weights + self.hidden_biases, 0)

    def logits(self, activations: Matrix) -> Floats:
        return activations @ self.output_weights + self.output_bias


class _Adam:
    """Kingma and Ba's (2015) optimiser, with their rates of decay. It changes the layers in place."""

    def __init__(self, layers: Layers, learning_rate: float):
        self.layers = layers
        self.learning_rate = learning_rate
        self.means = [np.zeros_like(part) for part in layers]
        self.squares = [np.zeros_like(part) for part in layers]
        self.steps = 0

    def step(self, gradient: Layers) -> None:
        self.steps += 1
        for part, slope, mean, square in zip(self.layers, gradient, self.means, self.squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            unbiased_mean = mean / (1 - 0.9**self.steps)
            unbiased_square = square / (1 - 0.999**self.steps)
            part -= self.learning_rate * unbiased_mean / (np.sqrt(unbiased_square) + 1e-8)


class FocalLossNetwork(RiskClassifier):
    """One hidden layer of rectified units on standardised features, trained on the focal loss (Lin et al. 2017).

    A row whose true class gets the probability p costs -(1 - p)^gamma log(p), times its class's weight. The loss does
    not reward true probabilities, so the outputs rank the rows but are not calibrated risks.

    Parameters
    ----------
    gamma : float, default=2.0
        How strongly the rows that are already right are discounted. 0 gives the weighted log loss.
    alpha : float, default=0.25
        The weight of a rare row, between 0 and 1. A common row has the rest.
    units : int, default=32
        The size of the hidden layer.
    epochs : int, default=50
        The passes over the rows, in shuffled batches of 200. It never stops early.
    learning_rate : float, default=0.01
        The size of Adam's steps.
    penalty : float, default=0.01
        Half of this times the sum of the squared weights is added to the loss per rare row. Biases are not penalised.
    random_state : int, RandomState instance or None, default=None
        Seeds the first weights and the batches.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The class labels.
    rare_ : int
        The smaller class's place in `classes_`.
    scaler_ : StandardScaler
        What standardises the features.
    layers_ : Layers
        The fitted `hidden_weights`, `hidden_biases`, `output_weights` and `output_bias`.
    """

    def __init__(
        self,
        gamma: float = 2.0,
        alpha: float = 0.25,
        units: int = 32,
        epochs: int = 50,
        learning_rate: float = 0.01,
        penalty: float = 0.01,
        random_state: int | None = None,
    ):
        self.gamma = gamma
        self.alpha = alpha
        self.units = units
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.penalty = penalty
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self._check_parameters()
        self.scaler_ = StandardScaler().set_output(transform="default")
        x = self.scaler_.fit_transform(x)
        rare_share = float(is_rare.mean())
        self.layers_ = self._first_layers(x.shape[1], rare_share, rng)
        optimiser = _Adam(self.layers_, self.learning_rate)
        batches = int(np.ceil(len(x) / _BATCH_ROWS))
        for _ in range(self.epochs):
            for batch in np.array_split(rng.permutation(len(x)), batches):
                optimiser.step(self._gradient(x[batch], is_rare[batch], rare_share))

    def _check_parameters(self) -> None:
        if not 0 < self.alpha < 1:
            raise ValueError(f"alpha must be between 0 and 1, not {self.alpha}.")
        if self.gamma < 0 or self.penalty < 0:
            raise ValueError("gamma and penalty cannot be negative.")
        if self.units < 1 or self.epochs < 1 or self.learning_rate <= 0:
            raise ValueError("units, epochs and learning_rate must be positive.")

    def _first_layers(self, columns: int, rare_share: float, rng: Random) -> Layers:
        """Every row starts near the rare class's share, so that the common rows do not swamp the first steps."""
        return Layers(
            hidden_weights=rng.normal(scale=np.sqrt(2 / columns), size=(columns, self.units)),
            hidden_biases=np.zeros(self.units),
            output_weights=rng.normal(scale=0.01, size=self.units),
            output_bias=np.array([logit(rare_share)]),
        )

    def _gradient(self, x: Matrix, is_rare: Mask, rare_share: float) -> Layers:
        """Of the penalty, and of a batch's summed loss over the number of rare rows that it is expected to hold."""
        layers = self.layers_
        activations = layers.activations(x)
        _, slopes = focal_loss(layers.logits(activations), is_rare, gamma=self.gamma, alpha=self.alpha)
        output_slopes = slopes / (len(x) * rare_share)
        hidden_slopes = np.outer(output_slopes, layers.output_weights) * (activations > 0)
        return Layers(
            hidden_weights=x.T @ hidden_slopes + self.penalty * layers.hidden_weights,
            hidden_biases=hidden_slopes.sum(axis=0),
            output_weights=activations.T @ output_slopes + self.penalty * layers.output_weights,
            output_bias=output_slopes.sum(keepdims=True),
        )

    def _risk(self, x: Matrix) -> Floats:
        activations = self.layers_.activations(self.scaler_.transform(x))
        return expit(self.layers_.logits(activations))
