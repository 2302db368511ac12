"""The public names that need no archive, with their arguments checked."""

from frontrace.api.checking import checked
from frontrace.attainment import pairs
from frontrace.preferences import comparison, simulated
from frontrace.spaces import parameter_file

eaf_difference = checked(comparison.eaf_difference)
rank_pairs = checked(pairs.rank_pairs)
read_parameters = checked(parameter_file.read_parameters)


class SimulatedDM(simulated.SimulatedDM):
    __doc__ = simulated.SimulatedDM.__doc__
    __init__ = checked(simulated.SimulatedDM.__init__)
