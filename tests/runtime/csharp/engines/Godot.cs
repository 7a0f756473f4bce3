// Loads a game as Godot 4 does: from memory, in a context of its own, with its folder as the
// base directory. The arguments are that folder, which has the library, and a pack.

using System;
using System.IO;
using System.Runtime.Loader;
using Playprint.Runtime;

namespace Godot
{
    public struct Vector2
    {
        public float X, Y;
        public Vector2(float x, float y) { X = x; Y = y; }
    }

    static class Host
    {
        static void Main(string[] arguments)
        {
            AppContext.SetData("APP_CONTEXT_BASE_DIRECTORY", arguments[0]);
            var bytes = new MemoryStream(File.ReadAllBytes(typeof(Host).Assembly.Location));
            var game = new AssemblyLoadContext("game").LoadFromStream(bytes);
            game.GetType("Godot.Host").GetMethod("Play").Invoke(null, new[] { arguments[1] });
        }

        public static void Play(string pack)
        {
            var path = new PathPoint[TrajectoryModel.PathLength];
            var profile = new TrajectoryModel(File.ReadAllBytes(pack)).CreateProfile();
            profile.Predict(new Vector2(0, 0), new Vector2(300, 40), path);
            Vector2 end = path[path.Length - 1].Position.ToVector2();
            Console.WriteLine($"{end.X:F0} {end.Y:F0}");
        }
    }
}
