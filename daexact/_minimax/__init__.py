"""What the best of all learners can guarantee, when the world may be any of several cases."""

from daexact._minimax.learner import Learner
from daexact._minimax.results import Minimax
from daexact._minimax.values import minimax, minimax_for_all_sizes

__all__ = ["Learner", "Minimax", "minimax", "minimax_for_all_sizes"]
