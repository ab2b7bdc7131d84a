"""Chooses each day's cards so that most is recalled on exam day. docs/exam-plan.md tells how.

Importing this package loads numpy.
"""

from initquiz.schedule.planner.plan import minutes_needed, plan_exam
from initquiz.schedule.planner.request import Pace, Plan, PlanCard, PlanRequest

__all__ = ["Pace", "Plan", "PlanCard", "PlanRequest", "minutes_needed", "plan_exam"]
