package main

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/urfave/cli/v2"

	"example.com/mocap/data/dataset"
	"example.com/mocap/rbm"
	"example.com/mocap/rbm/ratings"
)

func rbmFeaturesCommand() *cli.Command {
	return &cli.Command{
		Name:      "features",
		Usage:     "write each case's hidden units, or draw the model's filters",
		ArgsUsage: "MODEL [DATA]",
		Description: "With DATA, writes the hidden means of each case. With a .png and no DATA, draws the weights of\n" +
			"the first 100 hidden units. A ratings model needs no DATA, and writes the features of its users.\n\n" + examples(
			"mocap rbm features digits.safetensors t10k-images-idx3-ubyte.gz -o features.npy",
			"mocap rbm features digits.safetensors -o filters.png"),
		Flags: []cli.Flag{
			outputFlag("write to `FILE`: .csv, .npy or .png (default: CSV on standard output)"), labelsFlag(),
			&cli.IntFlag{Name: "layer", Usage: "use hidden layer `N`, from 1 at the bottom", DefaultText: "the top"},
		},
		Action: rbmFeatures,
	}
}

func rbmFeatures(c *cli.Context) error {
	args, err := arguments(c, 1, 2)
	if err != nil {
		return err
	}
	out, err := newResultFile(c, ".csv", ".npy", ".png")
	if err != nil {
		return err
	}
	m, err := loadRBM(args[0])
	result := resultTable{prefix: "h"}
	switch hasData := len(args) == 2; {
	case err != nil:
		return err
	case m.ratings != nil && (hasData || out.is(".png")):
		return usagef("a ratings model takes no DATA, and writes its users' features as .csv or .npy")
	case m.ratings != nil:
		var users []string
		users, result.numbers = m.ratings.Features()
		result.addText("user", users)
		return out.writeTable(result)
	case hasData == out.is(".png"):
		return usagef("give DATA for its features, or no DATA and -o FILE.png for the filters")
	case !hasData:
		return out.writePicture(m.stack.Filters(100, 10))
	}
	d, err := loadCasesFor(c, m.stack, args[1])
	if err != nil {
		return err
	}
	if result.numbers, err = m.stack.Features(d, cmp.Or(c.Int("layer"), len(m.stack.Recipe().Stack.Layers))); err != nil {
		return inFile(args[1], err)
	}
	result.addText("label", d.Labels)
	return out.writeTable(result)
}

func rbmPredictCommand() *cli.Command {
	return &cli.Command{
		Name:      "predict",
		Usage:     "predict labels, ratings or missing values",
		ArgsUsage: "MODEL DATA",
		Description: "A model with labels gives each case's likeliest, and the probability of each. A ratings model\n" +
			"takes rows of user and item. Any other model gives DATA back with its missing values filled in.\n\n" + examples(
			"mocap rbm predict digits.safetensors t10k-images-idx3-ubyte.gz -o labels.csv",
			"mocap rbm predict films.safetensors pairs.csv"),
		Flags:  []cli.Flag{outputFlag("write to `FILE`: .csv or .npy (default: CSV on standard output)"), labelsFlag()},
		Action: rbmPredict,
	}
}

func rbmPredict(c *cli.Context) error {
	args, err := arguments(c, 2, 2)
	if err != nil {
		return err
	}
	out, err := newResultFile(c, ".csv", ".npy")
	if err != nil {
		return err
	}
	m, err := loadRBM(args[0])
	if err != nil {
		return err
	}
	if m.ratings != nil {
		pairs, err := dataset.LoadPairs(args[1])
		if err != nil {
			return err
		}
		return out.writeTable(predictRatings(c, m.ratings, pairs))
	}
	d, err := loadCasesFor(c, m.stack, args[1])
	if err != nil {
		return err
	}
	result := resultTable{numberNames: m.stack.Columns(), prefix: "v"}
	if m.stack.Classes() == nil {
		result.numbers, err = m.stack.Complete(d)
		result.addText("label", d.Labels)
	} else {
		result.numbers, err = m.stack.Classify(d)
		result.numberNames = nil
		for _, class := range m.stack.Classes() {
			result.numberNames = append(result.numberNames, fmt.Sprintf("p(%s)", class))
		}
		labels := make([]string, result.numbers.Rows)
		for i := 0; i < len(labels) && err == nil; i++ {
			labels[i] = m.stack.Likeliest(result.numbers.Row(i))
		}
		result.addText("label", labels)
	}
	if err != nil {
		return inFile(args[1], err)
	}
	return out.writeTable(result)
}

func predictRatings(c *cli.Context, m *ratings.Model, pairs []ratings.Rating) resultTable {
	result := resultTable{
		textNames: []string{"user", "item", "known"}, numberNames: []string{"rating", "rbm", "factorisation"},
		numbers: rbm.NewMatrix(len(pairs), 3),
	}
	unknown := 0
	for i, pair := range pairs {
		p := m.Predict(pair.User, pair.Item)
		result.text = append(result.text, []string{pair.User, pair.Item, strconv.FormatBool(p.Known)})
		copy(result.numbers.Row(i), []float32{float32(p.Average), float32(p.RBM), float32(p.Factorisation)})
		if !p.Known {
			unknown++
		}
	}
	warnUnknown(c, unknown, len(pairs))
	return result
}
