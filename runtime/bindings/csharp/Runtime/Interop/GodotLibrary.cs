#if GODOT && NET
using System;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Playprint.Runtime
{
    /// <summary>
    /// Godot loads a game's assembly from memory, so .NET knows no folder in which to look for the
    /// library. This names the one that the build copied it to.
    /// </summary>
    internal static class GodotLibrary
    {
        public static void Register()
        {
            var context = AssemblyLoadContext.GetLoadContext(typeof(GodotLibrary).Assembly);
            context.ResolvingUnmanagedDll += Find;
        }

        static IntPtr Find(Assembly caller, string name)
        {
            if (name != Native.Library) return IntPtr.Zero;
            string file = OperatingSystem.IsWindows() ? $"{name}.dll"
                : OperatingSystem.IsMacOS() ? $"lib{name}.dylib"
                : $"lib{name}.so";
            string path = Path.Combine(AppContext.BaseDirectory, file);
            return NativeLibrary.TryLoad(path, out IntPtr library) ? library : IntPtr.Zero;
        }
    }
}
#endif
