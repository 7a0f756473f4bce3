// Makes recorded calls through the C# binding, and prints each one's answer: Replay PACK CALLS

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Playprint.Runtime;

sealed class Replay
{
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

    readonly Model model;
    readonly List<double> answer = new List<double>();
    Queue<string> words;
    Profile profile;
    DecisionGhost ghost;
    ActivityWatch watch;
    Bot bot;
    StrategyMatch match;

    Replay(Model model) => this.model = model;

    static void Main(string[] arguments)
    {
        using (Model model = Model.Open(File.ReadAllBytes(arguments[0])))
        {
            var replay = new Replay(model);
            foreach (string line in File.ReadLines(arguments[1]))
                Console.WriteLine(replay.Answer(line));
        }
    }

    string Answer(string line)
    {
        words = new Queue<string>(line.Split(new[] { ' ' }, StringSplitOptions.RemoveEmptyEntries));
        answer.Clear();
        Call(words.Dequeue());
        if (words.Count > 0) throw new FormatException($"too many numbers in: {line}");
        return string.Join(" ", answer.Select(Text));
    }

    static string Text(double value) =>
        double.IsNaN(value) ? "nan" : value.ToString("G17", Invariant);

    void Call(string name)
    {
        switch (name)
        {
            case "profile": Replace(ref profile, Create(Name(model.Players))); break;
            case "reload": Replace(ref profile, Load(profile.Save())); break;
            case "path": DrawPath(); break;
            case "stroke": LearnStroke(); break;
            case "odds": PredictDecision(); break;
            case "choose": ((DecisionProfile)profile).Learn(ReadDecision(), Whole()); break;
            case "episode": ((DecisionProfile)profile).BeginEpisode(); break;
            case "ghost": SpawnGhost(); break;
            case "play": answer.Add(ghost.Act(ReadDecision())); break;
            case "watch": Replace(ref watch, ((ActivityModel)model).Watch()); break;
            case "observe": Observe(); break;
            case "bot": SpawnBot(); break;
            case "goal": bot.GoTo(Real(), Real()); break;
            case "act": Act(); break;
            case "match": Start(); break;
            case "look": Look(); break;
            case "finish": match.Finish(Real()); break;
            default: throw new FormatException($"there is no call {name}");
        }
    }

    Profile Create(string player)
    {
        if (model is TrajectoryModel paths) return paths.CreateProfile(player);
        if (model is DecisionModel decisions) return decisions.CreateProfile(player);
        return ((StrategyModel)model).CreateProfile(player);
    }

    Profile Load(byte[] saved)
    {
        if (model is TrajectoryModel paths) return paths.LoadProfile(saved);
        if (model is DecisionModel decisions) return decisions.LoadProfile(saved);
        return ((StrategyModel)model).LoadProfile(saved);
    }

    void DrawPath()
    {
        ulong? seed = Seed();
        PathPosition start = Position(), goal = Position();
        var path = new PathPoint[TrajectoryModel.PathLength];
        var player = (TrajectoryProfile)profile;
        if (seed == null) player.Predict(start, goal, path, ReadScene());
        else player.Sample(start, goal, seed.Value, path, ReadScene());
        answer.AddRange(path.SelectMany(point => new[] { point.T, point.X, point.Y }));
    }

    void LearnStroke()
    {
        PathScene scene = ReadScene();
        PathPoint[] points = Several(Whole(), () => new PathPoint(Real(), Real(), Real()));
        answer.Add(((TrajectoryProfile)profile).Learn(points, points.Length, scene) ? 1 : 0);
    }

    void PredictDecision()
    {
        Decision decision = ReadDecision();
        var probabilities = new double[decision.OptionCount];
        ((DecisionProfile)profile).Predict(decision, probabilities);
        answer.AddRange(probabilities);
    }

    void SpawnGhost() => Replace(ref ghost, ((DecisionProfile)profile).Spawn(Real(), Seed()));

    void Observe()
    {
        var probabilities = new double[((ActivityModel)model).Labels.Count];
        answer.Add(watch.Observe(Real(), Features(), probabilities));
        answer.AddRange(probabilities);
    }

    void SpawnBot()
    {
        var bots = (BotModel)model;
        Replace(ref bot, bots.Spawn(Name(bots.Maps), Name(bots.Players), Real(), Seed()));
    }

    void Act()
    {
        double t = Real();
        var pose = new BotPose(Real(), Real(), Real(), Real(), Real());
        double[] features = Features(), inputs = ((BotModel)model).Inputs.NewValues();
        BotOpponent[] seen = Several(
            Whole(),
            () => new BotOpponent { X = Real(), Y = Real(), Z = Real(), Id = (long)Real() });
        BotMotion motion = bot.Act(t, pose, features, inputs, seen, seen.Length);
        answer.AddRange(new[] { motion.VelocityX, motion.VelocityY, motion.VelocityZ });
        answer.AddRange(new[] { motion.YawRate, motion.PitchRate });
        answer.AddRange(inputs);
        answer.Add(bot.Arrived ? 1 : 0);
    }

    void Start()
    {
        string map = Name(((StrategyModel)model).Maps);
        Replace(ref match, ((StrategyProfile)profile).Start(map, Real()));
        Seed(); // It has no effect on a match.
    }

    void Look()
    {
        double t = Real();
        int phase = Whole();
        double[] strategy = ((StrategyModel)model).Parameters.NewValues();
        match.Observe(t, Features(), Features(), strategy, phase);
        answer.AddRange(strategy);
        answer.Add(match.WinProbability);
        answer.Add(match.Style);
    }

    PathScene ReadScene()
    {
        var scene = new PathScene((TrajectoryModel)model);
        Features().CopyTo(scene.Features, 0);
        for (int left = Whole(); left > 0; left--) scene.AddObject(Whole(), Position(), Real());
        return scene;
    }

    Decision ReadDecision()
    {
        var decisions = (DecisionModel)model;
        var decision = new Decision(decisions);
        Features().CopyTo(decision.Features, 0);
        foreach (int action in Several(Whole(), Whole))
            decision.AddOption(action, Several(decisions.OptionFeatures.Count, Real));
        return decision;
    }

    double Real()
    {
        string word = words.Dequeue();
        return word == "nan" ? double.NaN : double.Parse(word, Invariant);
    }

    /// <summary>A double would round a large seed.</summary>
    ulong? Seed()
    {
        decimal seed = decimal.Parse(words.Dequeue(), NumberStyles.Float, Invariant);
        return seed < 0 ? null : (ulong?)seed;
    }

    string Name(NameList names)
    {
        int slot = Whole();
        return slot == NameList.None || names.Count == 0 ? null : names[slot];
    }

    int Whole() => (int)Real();

    PathPosition Position() => new PathPosition(Real(), Real());

    double[] Features() => Several(model.Features.Count, Real);

    static T[] Several<T>(int count, Func<T> read) =>
        Enumerable.Range(0, count).Select(_ => read()).ToArray();

    static void Replace<T>(ref T current, T next) where T : NativeObject
    {
        current?.Dispose();
        current = next;
    }
}
