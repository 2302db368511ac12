"""The studies, by name. None is imported until it is run."""

STUDIES = {
    "wrots": "Does tuning for a side win under the matching preference?",
    "planning": "Do two goals for the plant lead to two specialised planners?",
    "anytime": "Does anytime tuning improve NSGA-II, SPEA2 and IBEA?",
    "mo-paramils": "Does MO-ParamILS gain spread over ParamILS without losing convergence?",
    "schedules": "Do schedules of local searches beat single ones?",
    "control": "How do fixed strategies and online controls rank?",
    "ert-auc": "Is a genetic algorithm better tuned for ERT or for AUC?",
    "elites": "Do diverse elites improve racing?",
    "choices": "What do three answers gain under each preference model?",
    "carrying": "Does a choice help on instances that the decision maker never saw?",
}
