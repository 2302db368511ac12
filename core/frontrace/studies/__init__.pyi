from .catalogue import STUDIES as STUDIES
