"""The logic behind the ribbon's buttons, as jobs that addin/RibbonJobs.cls asks for by name.

The job "portable.plan" is the function `plan` in portable.py, and "report" is `report` in
report.py. Each takes the user's separators, then the VBA's arguments, and gives a list of answers.
"""
