package main

import "log"

// wholeAWS measures every resource of the largest schema, as init configures them.
func wholeAWS(b *bench) error {
	const measure, mostMB = "All of aws, from `init`", 2000
	log.Print(measure)
	in, err := loadEntry("aws")
	if err != nil {
		return err
	}
	in, err = b.initial(in)
	if err != nil {
		return err
	}
	c, err := b.fromScratch(in)
	b.report.rows = append(b.report.rows, row{measure: measure, ours: c.String(), target: "< 2 GB: " + verdict(c.peak < mostMB)})
	return err
}

// dashboard measures the largest resource known. The stock chain is left to
// -only stock-dashboard, since it takes minutes.
func dashboard(b *bench) error {
	in, err := dashboardInput()
	if err != nil {
		return err
	}
	log.Print(dashboardName)
	c, err := b.fromScratch(in)
	b.report.rows = append(b.report.rows, row{measure: "`" + dashboardName + "` alone", ours: c.String()})
	return err
}

func stockDashboard(b *bench) error {
	in, err := dashboardInput()
	if err != nil {
		return err
	}
	m, err := b.newModule("stock", in)
	if err != nil {
		return err
	}
	if b.angryjet == "" {
		b.report.note(noAngryjet)
	}
	log.Print(dashboardName + ", stock")
	c, err := measure(m.stockChain(in)...)
	b.report.rows = append(b.report.rows, row{measure: "`" + dashboardName + "` alone, one run", stock: c.String()})
	return err
}

const dashboardName = "aws_quicksight_dashboard"

func dashboardInput() (input, error) {
	in, err := loadEntry("aws")
	in.config.Resources = map[string]resource{dashboardName: {}}
	return in, err
}
