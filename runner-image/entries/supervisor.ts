import { startupSnapshot } from "node:v8";
import { supervise } from "../supervisor/supervise.ts";

if (startupSnapshot.isBuildingSnapshot()) startupSnapshot.setDeserializeMainFunction(supervise);
else supervise();
