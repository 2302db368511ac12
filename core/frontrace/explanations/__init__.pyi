from .ablation import ablate as ablate
from .differences import contrasts as contrasts
from .explainer import EXPLANATIONS as EXPLANATIONS
from .explainer import Explainer as Explainer
from .explainer import Explanation as Explanation
from .observations import run_costs as run_costs
