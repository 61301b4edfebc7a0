"""The recognition methods, which learn what the rare class looks like."""

from rarity_core.estimators.one_class.hippo import Hippo
from rarity_core.estimators.one_class.rare_class_svm import RareClassSVM
from rarity_core.estimators.one_class.shrink import Shrink
from rarity_core.methods.learners import svm_effort
from rarity_core.methods.method import Method, Parameter

FAMILY = "One-class"

METHODS = (
    Method(
        "hippo",
        "HIPPO autoencoder",
        FAMILY,
        "Japkowicz, Myers and Gluck (1995)",
        "A small network learns to redraw the rare rows, and never sees a common one. "
        "A new row that it redraws well is taken to be rare.",
        "described",
        choices="One sigmoid unit for every two columns, with weight decay, and scaling fitted on the rare rows. "
        "The threshold has the best G-mean on the training rows.",
        own_learner="an autoencoder",
        model=lambda context, settings: Hippo(
            settings["hidden"] or None, settings["epochs"], settings["decay"], context.seed
        ),
        parameters=(
            Parameter("hidden", "Hidden units", 0, (0, 500), help="0 gives one for every two columns."),
            Parameter("epochs", "Passes over the rare rows", 200, (1, 5000)),
            Parameter("decay", "Weight decay", 1.0, (0, 100), help="More keeps the network from redrawing any row."),
        ),
        fits=0,
        effort=lambda rows, columns: 0.1 + rows * (columns + 20) * 1e-6,
    ),
    Method(
        "one_class_svm",
        "One-class SVM",
        FAMILY,
        "Schölkopf et al. (2001); Raskutti and Kowalczyk (2004)",
        "A boundary is drawn around most of the rare rows, without looking at the common ones. "
        "The deeper inside it a new row lies, the higher its score.",
        choices="An RBF kernel, a tenth of the rare rows left outside, and scaling fitted on the rare rows.",
        own_learner="a one-class support vector machine",
        model=lambda context, settings: RareClassSVM(settings["nu"], settings["kernel"]),
        parameters=(
            Parameter("nu", "Share of rare rows left outside", 0.1, (0.01, 0.99)),
            Parameter("kernel", "Kernel", "rbf", choices=("rbf", "linear")),
        ),
        fits=0,
        effort=lambda rows, columns: svm_effort(rows / 10, columns),
    ),
    Method(
        "shrink",
        "SHRINK",
        FAMILY,
        "Kubat, Holte and Matwin (1998)",
        "For each feature it finds the range of values that best marks out the rare rows, even if common rows "
        "outnumber them there. A new row scores by how many of these ranges it falls in, better ones counting more.",
        "described",
        choices="A range votes for or against by the log odds of its G-mean, capped at 0.999; the sum decides at 0. "
        "Rows with the same votes are ordered by their distance from the middles of the ranges.",
        own_learner="one interval for each feature",
        model=lambda context, settings: Shrink(),
        fits=0,
        effort=lambda rows, columns: rows * columns * 3e-7,
    ),
)
