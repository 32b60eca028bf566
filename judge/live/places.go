package live

// places returns the place of each system test that has not begun, by version.
func (j *judging) places() map[int64]int {
	places := map[int64]int{}
	for _, job := range j.scheduler.Queue() {
		if job.Set == Samples && !job.Started {
			places[job.VersionID] = len(places) + 1
		}
	}
	return places
}

// signalPlaces tells entries whose place has changed by a tenth. Telling all of
// every step would take time quadratic in the queue's length.
func (j *judging) signalPlaces() {
	places, moved := j.places(), map[string]bool{}
	for _, job := range j.scheduler.Queue() {
		told, now := j.toldPlaces[job.VersionID], places[job.VersionID]
		if 10*max(told-now, now-told) > now {
			moved[job.Entry] = true
		} else if now > 0 {
			places[job.VersionID] = told
		}
	}
	j.toldPlaces = places
	j.signals.fire(func(w watch) bool { return w.topic == SubmissionChanges && moved[w.entry] })
}
