package term

import "runtime"

// cores is how many Go may use.
type cores int

// quietCores is enough while nothing but a clock changes. With more, each ping
// wakes a second thread that finds no work, which is a fifth of all processor time then.
const quietCores cores = 1

func allCores() cores { return cores(runtime.GOMAXPROCS(0)) }

func (c cores) use() { runtime.GOMAXPROCS(int(c)) }
