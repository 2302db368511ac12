"""The public names that need no archive, with their arguments checked."""

from frontrace import attainment, preferences, spaces
from frontrace.api.checking import checked

eaf_difference = checked(preferences.eaf_difference)
rank_pairs = checked(attainment.rank_pairs)
read_parameters = checked(spaces.read_parameters)


class SimulatedDM(preferences.SimulatedDM):
    __doc__ = preferences.SimulatedDM.__doc__
    __init__ = checked(preferences.SimulatedDM.__init__)
