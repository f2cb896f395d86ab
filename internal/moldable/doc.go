// Package moldable is about tasks that can run on any number of cores: how their time follows, and how many they should get.
//
// Time models come from a table (ReadModels), or from runs on different numbers of cores (FitAmdahl). transform.Mold gives
// them to a run's tasks, and a scheduler then picks each task's cores. CompareCores sums up what it picked, and
// ChooseForEngine looks for one number for each type, which is all that a workflow's engine can be told.
package moldable
