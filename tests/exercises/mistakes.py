from quizgen.exercises.catalogue import all_exercises
from quizgen.exercises.diagnosis import OVERFLOW, OVERWRITTEN, faults_of

NAMED_BY_CHECKS = {OVERFLOW, OVERWRITTEN} | {
    fault.mistake for name in all_exercises() for fault in faults_of(name)
}
